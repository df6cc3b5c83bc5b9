"""The car hire firm and the railway are partners, and each caller has an account with both under
the same email address. People often fit a hire car around a train journey, so a request to one
service may depend on a date or an amount that is held by the other.
"""

from __future__ import annotations

from datetime import date, timedelta

import car_hire
import rail_tickets

from envgen.blueprint import (
    Money,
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

LARGE_TOP_UP = 30

TRAVEL_DAYS = Rule(
    "When a car hire and a train are fitted together, a rail ticket's travel day is the date on "
    "which its train departs. The first or last train of a day on a route is the earliest or "
    "latest to depart among those whose status is scheduled, peak or not. A hire of some number "
    "of days has its return day that many days after its pick-up day."
)
PARTNER_DEBT = Rule(
    f"A rail smartcard may not be topped up by more than £{LARGE_TOP_UP} at a time while the "
    "caller's car hire account has an unpaid fuel or toll charge incurred on a day more than "
    f"{car_hire.ARREARS_DAYS} days before today."
)


@before(rail_tickets.top_up)
def check_partner_debt(amount: Money) -> None:
    PARTNER_DEBT.check(
        amount <= LARGE_TOP_UP
        or len(car_hire.old_debts(account_in(caller(), car_hire.Customer))) == 0
    )


def travel_day(ticket: rail_tickets.Ticket) -> date:
    return ticket.train.departs_at.date()


def coming_tickets(customer: car_hire.Customer) -> list[rail_tickets.Ticket]:
    passenger = account_in(customer, rail_tickets.Passenger)
    return [
        t
        for t in rail_tickets.valid_tickets(passenger)
        if t.train.status == "scheduled" and travel_day(t) > now().date()
    ]


def timetable(route: rail_tickets.Route, day: date) -> list[rail_tickets.Train]:
    return [t for t in rail_tickets.search_trains(route, day) if t.status == "scheduled"]


def served_routes(day: date) -> list[rail_tickets.Route]:
    return [r for r in rail_tickets.Route.all() if len(rail_tickets.running_trains(r, day)) > 0]


def clashes(customer: car_hire.Customer, first: date, last: date) -> list[car_hire.Reservation]:
    return [r for r in car_hire.under_way(customer) if r.pickup_on <= last and r.return_on >= first]


@request
def car_off_the_train(user: car_hire.Customer) -> None:
    ticket = choose(coming_tickets(user))
    days = choose([2, 3, 4, 5, 7])
    assume(len(clashes(user, travel_day(ticket), travel_day(ticket) + timedelta(days=days))) == 0)
    assume(len(car_hire.old_debts(user)) == 0 or chance(25))
    fleet = choose([f for f in car_hire.Fleet.all() if f.on_sale])
    assume(
        car_hire.old_enough(car_hire.main_drivers(user), fleet, travel_day(ticket)) or chance(25)
    )
    branch = fleet.branch
    vehicle_class = fleet.vehicle_class
    plan: car_hire.Plan = choose(car_hire.PLANS)
    cover = choose(["basic cover", "glass and tyres cover", "full cover"])
    say(
        f"On the railway I have {ticket}. Please book me a hire car from that travel day for "
        f"{days} days: {vehicle_class} at {branch}, {plan} plan, {cover}. No other car or dates.",
        f"I'll need a hire car once I'm off the train. Look up the day of {ticket} on my rail "
        f"account, and reserve {vehicle_class} at {branch} for {days} days from then, on the "
        f"{plan} plan with {cover}, exactly so.",
        f"New car hire, just as stated: {vehicle_class}, out of and back to {branch}, {days} "
        f"days, {plan}, {cover}. The pick-up day is the day I travel by rail on {ticket}.",
        f"Could you reserve a hire car to collect at {branch} on the same day as my train "
        f"journey on {ticket}? It has to be {vehicle_class}, for {days} days, on your {plan} "
        f"rate with {cover}.",
        f"I can't remember the date, but it's the one the railway has for {ticket}. Starting "
        f"that day, I want a {days}-day car hire at {branch} in {vehicle_class} only, {plan} "
        f"plan, with {cover}.",
        f"I'm doing the first leg by rail with {ticket} and driving the rest. Book a hire car at "
        f"{branch} from that day for {days} days, in {vehicle_class} and no other, with {cover} "
        f"on the {plan} plan.",
    )
    car_hire.make_reservation(
        user,
        car_hire.fleet_at(branch, vehicle_class),
        travel_day(ticket),
        travel_day(ticket) + timedelta(days=days),
        plan,
        car_hire.COVER_WORDS[cover],
    )


@request
def train_to_the_car(user: car_hire.Customer) -> None:
    free = rail_tickets.free_days(account_in(user, rail_tickets.Passenger), 1)
    reservation = choose([r for r in car_hire.booked(user) if r.pickup_on in free])
    route = choose(served_routes(reservation.pickup_on))
    say(
        f"With the car hire firm I have {reservation}. Buy me an anytime rail ticket, with no "
        f"railcard, for the first train from {route} on its pick-up day.",
        f"I need to get to the hire car for {reservation}. Please book the earliest running "
        f"train from {route} on the day I collect it: an anytime single, without a railcard.",
        f"Rail ticket, please: {route}, anytime, no railcard, on the first train of the pick-up "
        f"day of {reservation} on my car hire account.",
        f"Could you check which day I collect the hire car on {reservation}, and put me on that "
        f"day's first train from {route}? Anytime fare, and don't apply a railcard.",
        f"I want an early start on the day that {reservation} begins. Take the date from the car "
        "hire booking, and get me an anytime single with no railcard on the first train from "
        f"{route}.",
        f"I'm going by rail to fetch the hire car for {reservation}. Sell me an undiscounted "
        f"anytime ticket for the earliest train that's running from {route} on the pick-up day.",
    )
    rail_tickets.buy_ticket(
        account_in(user, rail_tickets.Passenger),
        timetable(route, reservation.pickup_on)[0],
        "anytime",
    )


@request
def last_train_home(user: car_hire.Customer) -> None:
    free = rail_tickets.free_days(account_in(user, rail_tickets.Passenger), 1)
    reservation = choose([r for r in car_hire.under_way(user) if r.return_on in free])
    route = choose(served_routes(reservation.return_on))
    say(
        f"After I give back the hire car on {reservation}, I'm going home by rail. Buy me an "
        f"anytime ticket, no railcard, for the last train from {route} on its return day.",
        f"Please look up the return day of {reservation} on my car hire account, and book that "
        f"day's latest running train from {route}: an anytime single without a railcard.",
        f"Rail ticket for the day the hire car on {reservation} is due back: {route}, last "
        "train, anytime, no railcard.",
        f"I'll be without wheels once {reservation} ends. Could you get me an anytime rail "
        f"single, with no railcard, on the last train from {route} on the day I return the hire "
        "car?",
        f"I don't want to rush the drop-off for {reservation}. Take the return day from the car "
        f"hire booking, and put me on the final train from {route} that day, at the anytime fare "
        "with no railcard.",
        f"Would you sell me an undiscounted anytime train ticket from {route}? I want the last "
        f"one that's running on the return day of the car hire under {reservation}.",
    )
    rail_tickets.buy_ticket(
        account_in(user, rail_tickets.Passenger),
        timetable(route, reservation.return_on)[-1],
        "anytime",
    )


@request
def hire_follows_ticket(user: car_hire.Customer) -> None:
    reservation = choose(car_hire.booked(user))
    ticket = choose(
        [
            t
            for t in coming_tickets(user)
            if 0 < abs((travel_day(t) - reservation.pickup_on).days) <= 21
        ]
    )
    end = travel_day(ticket) + timedelta(days=(reservation.return_on - reservation.pickup_on).days)
    assume(all(r == reservation for r in clashes(user, travel_day(ticket), end)))
    assume(
        reservation.plan != "saver"
        or (reservation.pickup_on - now().date()).days >= car_hire.SAVER_NOTICE_DAYS
        or chance(30)
    )
    say(
        f"Please shift the car hire on {reservation} so that it starts on the travel day of "
        f"{ticket} on my rail account, keeping the same number of days. Don't cancel and rebook.",
        f"My hire car and my train don't line up. Leave {ticket} as it is with the railway, and "
        f"amend {reservation} to be picked up on that travel day, for just as long as it is now.",
        f"Date change for the hire car on {reservation}: pick-up on the day of my rail journey "
        f"on {ticket}, same length, same booking.",
        f"I'm now arriving by rail on {ticket}. Could you move both dates of the car hire under "
        f"{reservation} by the same amount, so that I collect on that day?",
        f"Check with the railway which day {ticket} is for, and make that the pick-up day of the "
        f"hire car on {reservation}. The hire should last as many days as before, with nothing "
        "else changed.",
        f"I booked the hire car for the wrong dates. Amend {reservation}, at its present length, "
        f"to begin on the day that I take the train with {ticket}.",
    )
    length = (reservation.return_on - reservation.pickup_on).days
    car_hire.change_dates(
        reservation, travel_day(ticket), travel_day(ticket) + timedelta(days=length)
    )


@request
def keep_car_until_train(user: car_hire.Customer) -> None:
    reservation = choose(car_hire.on_the_road(user))
    ticket = choose([t for t in coming_tickets(user) if travel_day(t) > reservation.return_on])
    assume(all(r == reservation for r in clashes(user, reservation.return_on, travel_day(ticket))))
    assume(len(car_hire.old_debts(user)) == 0 or chance(30))
    say(
        f"I'd like to keep the hire car on {reservation} until I leave by rail. Extend it so "
        f"that it's due back on the travel day of {ticket}, and no other day.",
        f"Please look up the date of {ticket} on my rail account, and make exactly that the new "
        f"return day of the car hire under {reservation}.",
        f"Hire car extension for {reservation}: return it on the same day as my train journey on "
        f"{ticket}, not earlier or later.",
        "There's a gap between giving back the hire car and catching my train. Could you extend "
        f"{reservation} right up to the day that the railway has for {ticket}?",
        f"I'm staying on until my rail trip on {ticket}, so push the return of the hire car on "
        f"{reservation} back to that very day.",
        f"I want to drop the hire car off on my way to the station. Lengthen {reservation} to "
        f"end precisely on the day that I use {ticket} on the railway.",
    )
    car_hire.extend_hire(reservation, travel_day(ticket))


@request
def call_before_train(user: car_hire.Customer) -> None:
    reservation = choose(
        [
            r
            for r in car_hire.under_way(user)
            if not any(t.kind == "callback" and t.status == "open" for t in r.tasks)
        ]
    )
    ticket = choose([t for t in coming_tickets(user) if travel_day(t) <= reservation.return_on])
    say(
        f"Please have the car hire branch call me back about {reservation}, due the day before I "
        f"travel by rail on {ticket}.",
        f"I can't talk on trains. Find the date of {ticket} on my rail account, and set a car "
        f"hire callback on {reservation} for the day before.",
        f"Callback wanted from the car hire firm on {reservation}. Make it due 1 day before the "
        f"travel day of {ticket} with the railway.",
        f"I have some questions about the hire car on {reservation}. Could the branch ring me on "
        f"the eve of my rail journey on {ticket}?",
        f"Would you leave the car hire branch a task to phone me about {reservation}? It should "
        f"fall due the day before my train on {ticket} departs.",
        f"I'll be away once I set off by rail with {ticket}, so book a callback about the car "
        f"hire under {reservation} for the previous day.",
    )
    car_hire.open_task(reservation, "callback", travel_day(ticket) - timedelta(days=1))


@request
def same_on_the_smartcard(user: car_hire.Customer) -> None:
    charges = [c for c in car_hire.charges_of(user) if c.status != "void" and 1 <= c.amount <= 200]
    fuel = [c for c in charges if c.kind == "fuel"]
    charge = choose(fuel if len(fuel) > 0 and chance(70) else charges)
    card = choose(rail_tickets.active_cards(account_in(user, rail_tickets.Passenger)))
    assume(card.balance + charge.amount <= rail_tickets.MAX_BALANCE or chance(25))
    say(
        f"Work has just reimbursed me for {charge} on my car hire account. Top up {card} with "
        "the railway by exactly that amount, as billed, in one go. Leave the charge itself "
        "alone.",
        "I'm trying to spend as much on trains as on driving. Look up the billed amount of "
        f"{charge} with the car hire firm, and add precisely that to {card} on my rail account "
        "as a single top-up. Do nothing else.",
        f"One rail top-up for {card}, please, equal to the amount shown for {charge} on my car "
        "hire account. No other sum, and no change to the charge.",
        f"A friend gave me the cash for {charge} from the car hire. Could you put the same sum, "
        f"as it was billed, onto {card} for the railway in one top-up? That's all I need.",
        f"See what the car hire firm billed for {charge}, and load exactly that much onto {card} "
        "on the rail side, all at once. Don't pay or alter the charge.",
        f"I'd like a single top-up of {card} with the railway, matching to the penny what's "
        f"recorded for {charge} on my car hire account. Nothing needs doing on the car hire side.",
    )
    rail_tickets.top_up(card, charge.amount)


@request(alone=True)
def pay_and_match(user: car_hire.Customer) -> None:
    charge = choose(
        [c for c in car_hire.charges_of(user) if c.status == "unpaid" and 1 <= c.amount <= 200]
    )
    card = choose(rail_tickets.active_cards(account_in(user, rail_tickets.Passenger)))
    say(
        f"First pay {charge} on my car hire account, as billed. Then top up {card} with the "
        "railway by the same amount, in one go. If that top-up can't be done, skip it and just "
        "pay the charge.",
        f"I match whatever I spend on driving with rail credit. Settle {charge} with the car "
        f"hire firm as it stands, and after that add an equal sum to {card} as one top-up. The "
        "payment goes ahead even if the top-up can't.",
        f"Two steps, in this order: pay {charge} on the car hire side at its present amount, "
        f"then make a single rail top-up of exactly that much on {card}. Leave out the second if "
        "it isn't possible.",
        f"Could you take payment for {charge} from my car hire, as billed, and then load the "
        f"identical amount onto {card} for the trains? If the card can't have all of it in one "
        "top-up, add nothing, but still pay the charge.",
        f"Please clear {charge}, and only that, with the car hire firm at the amount shown. Once "
        f"it's paid, put the same figure on {card} with the railway in one top-up if you can, "
        "and otherwise leave the smartcard alone.",
        f"Whatever happens, pay {charge} on my car hire account as it stands. Afterwards, if "
        f"it's possible, top up {card} on my rail account once, by precisely what you've just "
        "paid.",
    )
    car_hire.pay_charge(charge)
    attempt(rail_tickets.top_up, card, charge.amount)
