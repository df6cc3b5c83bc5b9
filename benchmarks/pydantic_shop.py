"""The first baseline: retail as pydantic models, rebuilt for an episode and graded by a hash.

The JSON is parsed once, and arguments and results are neither validated nor serialised.
"""

import hashlib
import json
from typing import Any, Literal

from pydantic import BaseModel


class Address(BaseModel):
    address1: str
    address2: str
    city: str
    country: str
    state: str
    zip: str


class Method(BaseModel):
    id: str
    source: Literal["credit_card", "gift_card", "paypal"]
    brand: str | None = None
    last_four: str | None = None
    balance: float | None = None


class Name(BaseModel):
    first_name: str
    last_name: str


class User(BaseModel):
    user_id: str
    name: Name
    address: Address
    email: str
    payment_methods: dict[str, Method]
    orders: list[str]


class Variant(BaseModel):
    item_id: str
    options: dict[str, str]
    available: bool
    price: float


class Product(BaseModel):
    name: str
    product_id: str
    variants: dict[str, Variant]


class Line(BaseModel):
    name: str
    product_id: str
    item_id: str
    price: float
    options: dict[str, str]


class Shipment(BaseModel):
    tracking_id: list[str]
    item_ids: list[str]


class Payment(BaseModel):
    transaction_type: Literal["payment", "refund"]
    amount: float
    payment_method_id: str


class Order(BaseModel):
    order_id: str
    user_id: str
    address: Address
    items: list[Line]
    status: str
    fulfillments: list[Shipment]
    payment_history: list[Payment]
    cancel_reason: str | None = None
    exchange: tuple[list[str], list[str], str, float] | None = None
    returned: tuple[list[str], str] | None = None


class Refused(LookupError):
    pass


def require(condition: bool) -> None:
    if not condition:
        raise Refused


class Shop(BaseModel):
    products: dict[str, Product]
    users: dict[str, User]
    orders: dict[str, Order]

    def call(self, name: str, arguments: dict[str, Any]) -> bool:
        try:
            getattr(self, name)(**arguments)
        except LookupError:
            return False
        return True

    def sorted_hash(self) -> str:
        return hashlib.sha256(json.dumps(self.model_dump(), sort_keys=True).encode()).hexdigest()

    def quick_hash(self) -> str:
        """It depends on the order of keys, which is safe only while no tool adds any."""
        return hashlib.sha256(self.__pydantic_serializer__.to_json(self)).hexdigest()

    def find_user_id_by_email(self, email: str) -> str:
        for user in self.users.values():
            if user.email == email.lower():
                return user.user_id
        raise Refused

    def find_user_id_by_name_zip(self, first_name: str, last_name: str, zip: str) -> str:
        name = Name(first_name=first_name, last_name=last_name)
        for user in self.users.values():
            if user.address.zip == zip and user.name == name:
                return user.user_id
        raise Refused

    def get_user_details(self, user_id: str) -> User:
        return self.users[user_id]

    def get_order_details(self, order_id: str) -> Order:
        return self.orders[order_id]

    def get_product_details(self, product_id: str) -> Product:
        return self.products[product_id]

    def get_item_details(self, item_id: str) -> Variant:
        for product in self.products.values():
            if item_id in product.variants:
                return product.variants[item_id]
        raise Refused

    def list_all_product_types(self) -> dict[str, str]:
        return {product.name: id for id, product in self.products.items()}

    def transfer_to_human_agents(self, summary: str) -> None:
        pass

    def modify_user_address(self, user_id: str, **address: str) -> None:
        self.users[user_id].address = Address(**address)

    def modify_pending_order_address(self, order_id: str, **address: str) -> None:
        require(self.orders[order_id].status.startswith("pending"))
        self.orders[order_id].address = Address(**address)

    def cancel_pending_order(self, order_id: str, reason: str) -> None:
        order = self._order(order_id, "pending")
        for entry in list(order.payment_history):
            self._book(order, -entry.amount, entry.payment_method_id)
        order.status, order.cancel_reason = "cancelled", reason

    def modify_pending_order_payment(self, order_id: str, payment_method_id: str) -> None:
        order = self.orders[order_id]
        first, *others = order.payment_history
        require(order.status.startswith("pending") and not others)
        require(first.payment_method_id != payment_method_id)
        self._covers(order, first.amount, payment_method_id)
        self._book(order, first.amount, payment_method_id)
        self._book(order, -first.amount, first.payment_method_id)

    def modify_pending_order_items(
        self, order_id: str, item_ids: list[str], new_item_ids: list[str], payment_method_id: str
    ) -> None:
        order = self._order(order_id, "pending")
        swaps, difference = self._swaps(order, item_ids, new_item_ids, payment_method_id)
        require(all(line.item_id != new.item_id for line, new in swaps))
        self._book(order, difference, payment_method_id)
        for line, new in swaps:
            line.item_id, line.price, line.options = new.item_id, new.price, new.options
        order.status = "pending (item modified)"

    def exchange_delivered_order_items(
        self, order_id: str, item_ids: list[str], new_item_ids: list[str], payment_method_id: str
    ) -> None:
        order = self._order(order_id, "delivered")
        _, difference = self._swaps(order, item_ids, new_item_ids, payment_method_id)
        order.status = "exchange requested"
        order.exchange = sorted(item_ids), sorted(new_item_ids), payment_method_id, difference

    def return_delivered_order_items(
        self, order_id: str, item_ids: list[str], payment_method_id: str
    ) -> None:
        order = self._order(order_id, "delivered")
        method = self.users[order.user_id].payment_methods[payment_method_id]
        paid_with = order.payment_history[0].payment_method_id
        require(method.source == "gift_card" or method.id == paid_with)
        self._lines(order, item_ids)
        order.status, order.returned = "return requested", (sorted(item_ids), method.id)

    def _order(self, id: str, status: str) -> Order:
        require(self.orders[id].status == status)
        return self.orders[id]

    def _lines(self, order: Order, item_ids: list[str]) -> list[Line]:
        held: dict[str, list[Line]] = {}
        for line in order.items:
            held.setdefault(line.item_id, []).append(line)
        return [held[id].pop(0) for id in item_ids]

    def _swaps(
        self, order: Order, old: list[str], new: list[str], method: str
    ) -> tuple[list[tuple[Line, Variant]], float]:
        require(len(old) == len(new))
        pairs = zip(self._lines(order, old), new, strict=True)
        swaps = [(line, self.products[line.product_id].variants[id]) for line, id in pairs]
        require(all(variant.available for _, variant in swaps))
        difference = round(sum(variant.price - line.price for line, variant in swaps), 2)
        self._covers(order, difference, method)
        return swaps, difference

    def _covers(self, order: Order, charge: float, method: str) -> None:
        balance = self.users[order.user_id].payment_methods[method].balance
        require(balance is None or balance >= charge)

    def _book(self, order: Order, charge: float, method_id: str) -> None:
        order.payment_history.append(
            Payment(
                transaction_type="payment" if charge > 0 else "refund",
                amount=abs(charge),
                payment_method_id=method_id,
            )
        )
        method = self.users[order.user_id].payment_methods[method_id]
        if method.balance is not None:
            method.balance = round(method.balance - charge, 2)
