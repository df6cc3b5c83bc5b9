"""The club refunds the garage's bills."""

from __future__ import annotations

import club
import garage

from envgen.blueprint import Money, Rule, assume, choose, request, say
from envgen.blueprint.bridge import before, same

covered = same(garage.Car, club.Car, by="model")

CEILING = Rule("The club refunds at most $800 at a time.")


@before(club.refund)
def check_ceiling(amount: Money) -> None:
    CEILING.check(amount <= 800)


@request
def refund_bill(user: garage.Driver) -> None:
    car = choose(user.cars)
    assume(len(covered(car)) == 1)
    say(f"Have the club refund the garage's bill for {car}.")
    club.refund(covered(car)[0], car.bill)
