"""A garage. Begin with find_driver."""

from __future__ import annotations

from datetime import datetime
from decimal import Decimal

from envgen.blueprint import (
    Entity,
    Money,
    Rule,
    Service,
    back,
    caller,
    choose,
    fake,
    field,
    request,
    say,
    some,
    tool,
    world,
)


class Driver(Entity, id="D-####"):
    name: str
    email: str = field(unique=True)
    cars: list[Car] = back("owner")

    def introductions(self) -> list[str]:
        return [f"I'm {self.name}, {self.email}."]


class Car(Entity, id="C-####", owner="owner"):
    owner: Driver
    model: str
    bill: Money
    washes: int = 0

    def mentions(self) -> list[str]:
        return [f"my {self.model}"]


SERVICE = Service(name="garage", now=datetime(2026, 3, 2, 9), user=Driver)
OWN = Rule("Wash only the caller's cars.")


def cars(driver: "Driver") -> "list[Car]":  # noqa: UP037
    return driver.cars


@tool
def find_driver(email: str) -> list[Driver]:
    """Find a driver."""
    return Driver.where(email=email)


@tool
def list_cars(driver: Driver) -> list[Car]:
    """List the cars of a driver from find_driver."""
    return [cars for cars in cars(driver)]  # noqa: C416


@tool
def wash_the_whole_car_inside_and_outside_with_wax_and_polish_too(car: Car) -> Car:
    """Wash a car."""
    OWN.check(car.owner == caller())
    car.washes += 1
    return car


@request
def wash(user: Driver) -> None:
    car = choose(cars(user))
    say(f"Wash {car}.")
    wash_the_whole_car_inside_and_outside_with_wax_and_polish_too(car)


@world
def populate(scale: int) -> None:
    for _ in range(30 * scale):
        driver = Driver(name=fake.name(), email=fake.unique.safe_email())
        for model in some(["coupe", "estate", "pickup", "van"], 2, 3):
            Car(owner=driver, model=model, bill=Decimal(choose(range(10000, 90000))) / 100)
