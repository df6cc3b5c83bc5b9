"""The warehouse console and the purchasing system belong to one food company, whose aisle
supervisors also buy materials and have a separate id in each. The two keep separate catalogues and
orders: the warehouse handles cases of products for customers, and purchasing buys units of items,
such as packaging, from suppliers.
"""

from __future__ import annotations

from datetime import timedelta

import procurement
import warehouse

from envgen.blueprint import (
    Rule,
    account_in,
    assume,
    attempt,
    caller,
    chance,
    choose,
    now,
    request,
    say,
)
from envgen.blueprint.bridge import before

DOCK_OPEN = Rule(
    "Do not book a goods receipt in the purchasing system while the dock of the caller's own "
    "aisle in the warehouse is locked, and do not unlock the dock for this unless the caller "
    "asks."
)
PACKAGING_UNITS = Rule(
    "When packaging is bought for a warehouse order or stock record, allow 1 unit of the item "
    "for each case, and round that total up to a whole multiple of the item's pack size. For an "
    "order, count the cases ordered over all its lines, picked or not. For a stock record, "
    "count the cases now on it."
)


@before(procurement.receive_goods)
def check_dock_open() -> None:
    DOCK_OPEN.check(
        not any(
            [b.kind == "dock" and b.locked for b in account_in(caller(), warehouse.Supervisor).bins]
        )
    )


def is_packaging(item: procurement.Item) -> bool:
    return item.sku[:3] == "PKG"


def whole_packs(item: procurement.Item, cases: int) -> int:
    return (cases + item.pack_size - 1) // item.pack_size * item.pack_size


def cases_ordered(order: warehouse.Order) -> int:
    return sum([x.cases for x in order.lines])


def coming_orders(user: warehouse.Supervisor) -> list[warehouse.Order]:
    return [o for o in user.orders if o.status == "open" and o.ship_by > now().date()]


def awaited_purchases(user: warehouse.Supervisor) -> list[procurement.PurchaseOrder]:
    return [
        o
        for o in procurement.orders_of(account_in(user, procurement.Buyer))
        if o.status == "open" and procurement.units_kept(o) < o.quantity
    ]


def unreplenished(user: warehouse.Supervisor) -> list[warehouse.Product]:
    return [
        p
        for p in warehouse.Product.all()
        if any([s.product == p for s in warehouse.stock_of(user)])
        and not any(
            [t.product == p and t.kind == "replenish" and t.status == "open" for t in user.tasks]
        )
    ]


@request
def packaging_for_order(user: warehouse.Supervisor) -> None:
    order = choose(coming_orders(user))
    item = choose([i for i in procurement.Item.all() if is_packaging(i)])
    center = choose([c for c in procurement.centers_for(item) if not c.closed or chance(20)])
    say(
        f"In purchasing, raise a requisition on {center} for enough {item} to pack {order} in "
        "the warehouse, needed by that order's ship-by date.",
        f"We're out of packaging for {order}. Look it up in the warehouse, and requisition "
        f"{item} for it in purchasing, charged to {center}, with its ship-by date as the need-by "
        "date.",
        f"Could you work out how much {item} it takes to pack {order} in the warehouse, and put "
        f"in a purchasing requisition against {center}? It's needed by the order's ship-by date.",
        f"New requisition in purchasing: {item}, on {center}, in the usual quantity for packing "
        f"{order} from the warehouse. Need-by is that order's ship-by date.",
        f"The customer wants {order} packed with {item}. Take the cases and the ship-by date "
        "from the warehouse, and open a requisition in purchasing for that packaging, needed by "
        f"that day and charged to {center}.",
        f"Please requisition {item} in purchasing as packaging for {order} in the warehouse. "
        f"Charge {center}, make it needed by the order's ship-by date, and don't place an order "
        "yet.",
    )
    procurement.raise_requisition(
        item, whole_packs(item, cases_ordered(order)), center, order.ship_by
    )


@request
def packaging_for_repack(user: warehouse.Supervisor) -> None:
    stock = choose(
        [
            s
            for s in warehouse.stock_of(user)
            if s.cases >= 5 and (s.expires_on - now().date()).days > 21
        ]
    )
    item = choose([i for i in procurement.Item.all() if is_packaging(i)])
    center = choose([c for c in procurement.centers_for(item) if not c.closed or chance(20)])
    day = now().date() + timedelta(days=choose([7, 9, 12, 14]))
    say(
        f"I have to repack all of {stock} in the warehouse. In purchasing, requisition enough "
        f"{item} for it, on {center}, needed by {day}.",
        f"The outer packaging on {stock} is scuffed. Check its cases in the warehouse, and raise "
        f"a purchasing requisition for the {item} to repack them, charged to {center} and needed "
        f"by {day}.",
        f"Could you open a requisition in purchasing for {item}, as packaging for every case of "
        f"{stock} in the warehouse? Use {center}, with a need-by date of {day}.",
        f"Repack job. Warehouse stock: {stock}. In purchasing, requisition the packaging for it: "
        f"{item}, {center}, needed by {day}.",
        f"We're reworking {stock}, so see how many cases the warehouse shows and requisition the "
        f"usual amount of {item} for them in purchasing. It goes on {center} and must be here by "
        f"{day}.",
        f"Please put in a purchasing requisition against {center}, needed by {day}, for enough "
        f"{item} to repack {stock} in the warehouse. Leave the stock itself alone.",
    )
    procurement.raise_requisition(item, whole_packs(item, stock.cases), center, day)


@request
def top_up_purchase(user: warehouse.Supervisor) -> None:
    purchase = choose(
        [
            o
            for o in awaited_purchases(user)
            if is_packaging(o.requisition.item) and procurement.untouched(o)
        ]
    )
    assume(procurement.before_cutoff(purchase) or chance(25))
    order = choose(coming_orders(user))
    say(
        f"In purchasing, increase {purchase} by enough to pack {order} in the warehouse as well.",
        f"Packing {order} from the warehouse will eat into our supplies. Please add the "
        f"packaging for it to {purchase} in purchasing, on top of the present quantity.",
        f"Could you look up the cases on {order} in the warehouse, and amend {purchase} in "
        "purchasing so that it brings in that much extra packaging, worked out in the usual way?",
        f"Quantity change in purchasing for {purchase}: what it has now, plus the packaging for "
        f"{order} in the warehouse.",
        f"I forgot about {order} in the warehouse when I bought packaging. Raise {purchase} in "
        "purchasing by the amount that it takes to pack it.",
        f"Rather than a new requisition, please put the packaging for {order} in the warehouse "
        f"onto {purchase} in purchasing, as additional units.",
    )
    procurement.amend_order(
        purchase, purchase.quantity + whole_packs(purchase.requisition.item, cases_ordered(order))
    )


@request
def need_by_ship_date(user: warehouse.Supervisor) -> None:
    order = choose(
        [o for o in user.orders if o.status == "open"],
        mentions=lambda o: [f"order {o.id}", f"the open order for {o.customer}"],
    )
    requisition = choose(procurement.open_requisitions(account_in(user, procurement.Buyer)))
    assume(order.ship_by > now().date() and order.ship_by != requisition.need_by)
    say(
        f"In purchasing, change the need-by date of {requisition} to the ship-by date of {order} "
        "in the warehouse.",
        f"The goods on {requisition} have to be here by the time {order} ships. Find its ship-by "
        "date in the warehouse, and make that the requisition's need-by date in purchasing.",
        f"Could you check the ship-by date of {order} in the warehouse, and reschedule "
        f"{requisition} in purchasing to that very day?",
        f"New need-by in purchasing for {requisition}: the same day as the ship-by date on "
        f"{order} in the warehouse.",
        f"I want {requisition} in purchasing lined up with {order} in the warehouse, so set its "
        "need-by date to that order's ship-by date.",
        f"Please copy the ship-by date of {order} from the warehouse onto {requisition} in "
        "purchasing, as the day by which it's needed.",
    )
    procurement.reschedule_requisition(requisition, order.ship_by)


@request
def replenish_on_arrival(user: warehouse.Supervisor) -> None:
    purchase = choose([o for o in awaited_purchases(user) if o.due_on >= now().date()])
    product = choose(unreplenished(user))
    cases = choose([6, 10, 12, 20, 24])
    say(
        f"In the warehouse, open a replenish task for {cases} cases of {product}, due on the day "
        f"that {purchase} is due in purchasing.",
        f"I'll have the forklift out anyway when {purchase} comes in. Get its due date from "
        f"purchasing, and give me a warehouse task for that day to replenish {cases} cases of "
        f"{product}.",
        f"Could you look up the due date of {purchase} in purchasing, and add a replenish task "
        f"in the warehouse for {product}, {cases} cases, due that same day?",
        f"New warehouse task: replenish, {product}, {cases} cases, with the due date of "
        f"{purchase} from purchasing.",
        f"Refilling {product} has to wait for {purchase}. Please open a replenish task for "
        f"{cases} cases in the warehouse, due exactly when purchasing shows that order as due.",
        f"Use the due date on {purchase} in purchasing, not its requisition's need-by date, for "
        f"a new warehouse task to replenish {cases} cases of {product}.",
    )
    warehouse.open_task("replenish", product, cases, purchase.due_on)


@request
def chase_if_too_late(user: warehouse.Supervisor) -> None:
    purchase = choose([o for o in awaited_purchases(user) if o.due_on >= now().date()])
    assume(not any([n.kind == "expedite" for n in purchase.notices]))
    order = choose(coming_orders(user))
    say(
        f"If {purchase} in purchasing is due after the ship-by date of {order} in the warehouse, "
        "send its supplier an expedite notice. Otherwise do nothing.",
        f"I need the goods on {purchase} before {order} leaves. Compare its due date in "
        "purchasing with that order's ship-by date in the warehouse, and send an expedite "
        "notice only if the due date is later.",
        f"Could you check whether {purchase} in purchasing is due on or before the ship-by date "
        f"of {order} in the warehouse? If it isn't, chase the supplier with an expedite notice; "
        "if it is, leave it.",
        f"Expedite {purchase} in purchasing, but only if its due date falls after the ship-by "
        f"date of {order} in the warehouse. The same day is fine.",
        f"I'm worried about {order} in the warehouse. Should its ship-by date be earlier than "
        f"the due date of {purchase} in purchasing, send that supplier an expedite notice, and "
        "if not, don't bother them.",
        f"Please look up the ship-by date of {order} in the warehouse. An expedite notice should "
        f"go out on {purchase} in purchasing if, and only if, that purchase is due later than "
        "that.",
    )
    if purchase.due_on > order.ship_by:
        procurement.send_notice(purchase, "expedite")


@request
def receipt_from_shared_truck(user: warehouse.Supervisor) -> None:
    delivery = choose(
        user.deliveries, mentions=lambda d: [f"the {d.supplier} delivery dated {d.due_on}"]
    )
    assume(0 <= (now().date() - delivery.due_on).days <= 2)
    purchase = choose([o for o in awaited_purchases(user) if o.ordered_on < delivery.due_on])
    units = purchase.quantity - procurement.units_kept(purchase)
    say(
        f"In purchasing, book a receipt of {units} units on {purchase}. They came on the same "
        f"truck as {delivery} in the warehouse, so use just that delivery's PO number as the "
        "delivery note number.",
        f"The haulier brought {units} units for {purchase} along with {delivery}, and no "
        "separate paperwork. Get that delivery's PO number from the warehouse, and receive the "
        "units in purchasing with exactly that as the delivery note number.",
        f"Could you receive {units} units against {purchase} in purchasing? For the delivery "
        f"note number, enter the PO number of {delivery} in the warehouse, exactly as shown; "
        "they shared a truck.",
        f"Goods receipt in purchasing only: {purchase}, {units} units, delivery note number "
        f"equal to the PO number that the warehouse has for {delivery}.",
        f"I signed for {units} units of {purchase} on the paperwork of {delivery}. Look up its "
        "PO number in the warehouse, and book the receipt in purchasing with that number alone "
        "as the delivery note.",
        f"Please book in {units} units on {purchase} in purchasing, copying the PO number of "
        f"{delivery} from the warehouse as the delivery note number. Don't receive anything in "
        "the warehouse.",
    )
    procurement.receive_goods(purchase, delivery.po_number, units)


@request
def prepare_for_order(user: warehouse.Supervisor) -> None:
    order = choose(coming_orders(user))
    product = choose(
        [x.product for x in order.lines if x.picked < x.cases and x.product in unreplenished(user)]
    )
    assume(len([x for x in order.lines if x.product == product]) == 1)
    item = choose([i for i in procurement.Item.all() if is_packaging(i)])
    center = choose([c for c in procurement.centers_for(item) if not c.closed or chance(40)])
    say(
        f"Two things for {order}, both for its ship-by date. In the warehouse, open a replenish "
        f"task for the cases of {product} still unpicked on it. In purchasing, requisition "
        f"{item} on {center} to pack the whole order. If one can't be done, still do the other.",
        f"Get me ready for {order}: a warehouse replenish task for as many cases of {product} as "
        f"it has left to pick, and a purchasing requisition against {center} for enough {item} "
        "to pack all of it. Date both for its ship-by day, and do whichever you can.",
        f"Could you open a replenish task in the warehouse for the unpicked cases of {product} "
        f"on {order}, and raise a requisition in purchasing for that entire order's packaging, "
        f"{item}, charged to {center}? Use the ship-by date for each, and skip either if it "
        "isn't possible.",
        f"Prep for {order}. Warehouse: replenish task, {product}, the cases not yet picked, due "
        f"on the ship-by date. Purchasing: requisition {item} for packing the full order, "
        f"{center}, needed by the same date. Each is worth doing without the other.",
        f"I don't want {order} held up. Add a warehouse task to replenish the cases of {product} "
        f"that it still needs, and in purchasing requisition {item} as packaging for the whole "
        f"order on {center}, each for the order's ship-by date. Leave out any part that can't go "
        "through as stated.",
        f"Please take the ship-by date of {order} from the warehouse. By that day I want a "
        f"replenish task there for its outstanding cases of {product}, and a requisition in "
        f"purchasing, on {center}, for the {item} to pack the complete order. Date both that "
        "day; if only one works, do that one.",
    )
    outstanding = sum([x.cases - x.picked for x in order.lines if x.product == product])
    attempt(warehouse.open_task, "replenish", product, outstanding, order.ship_by)
    attempt(
        procurement.raise_requisition,
        item,
        whole_packs(item, cases_ordered(order)),
        center,
        order.ship_by,
    )
