"""The pet insurer covers visits to the clinic."""

from __future__ import annotations

from decimal import Decimal

import clinic
import pet_insurance

from envgen.blueprint import (
    Money,
    Rule,
    account_in,
    assume,
    attempt,
    caller,
    chance,
    choose,
    fake,
    in_any_order,
    request,
    say,
    world,
)
from envgen.blueprint.bridge import before, same

insured = same(clinic.Pet, pet_insurance.Pet, by="name", copy=["species", "born"])

AS_INVOICED = Rule(
    "Where the caller gives no details, a clinic invoice is claimed on the policy of the pet that "
    "was treated. The invoice's id is the invoice number, the day of its appointment is the day of "
    "treatment, and its whole amount is claimed, whatever goodwill was given."
)
CATEGORY = Rule(
    "Where the caller names no category, a checkup or a vaccination at the clinic is routine care "
    "to the insurer, a dental cleaning is dental, and any other visit is illness."
)
PAID_FIRST = Rule(
    "An invoice number that is the id of one of the caller's clinic invoices may be claimed only "
    "once that invoice is paid."
)
NOT_TWICE = Rule(
    "The clinic gives no goodwill credit for an invoice whose id is the invoice number of one of "
    "the caller's insurance claims, unless that claim was withdrawn."
)


def category_of(invoice: clinic.Invoice) -> pet_insurance.Category:
    visit = invoice.appointment.visit
    if visit in ["checkup", "vaccination"]:
        return "routine care"
    return "dental" if visit == "dental cleaning" else "illness"


def policies_for(invoice: clinic.Invoice) -> list[pet_insurance.Policy]:
    return [policy for pet in insured(invoice.appointment.pet) for policy in pet.policies]


def claims_for(invoice: clinic.Invoice, user: clinic.Owner) -> list[pet_insurance.Claim]:
    policies = pet_insurance.policies_of(account_in(user, pet_insurance.Customer))
    claims = [claim for policy in policies for claim in policy.claims]
    return [c for c in claims if c.invoice_number == invoice.id and c.status != "withdrawn"]


def insured_invoices(user: clinic.Owner) -> list[clinic.Invoice]:
    return [invoice for invoice in clinic.invoices_of(user) if len(policies_for(invoice)) == 1]


def promising(invoice: clinic.Invoice) -> bool:
    """People mostly ask about what they expect to be covered."""
    policy = policies_for(invoice)[0]
    return category_of(invoice) in policy.plan.covers and invoice.amount > policy.deductible


def make_claim(invoice: clinic.Invoice) -> None:
    policy, day = policies_for(invoice)[0], invoice.appointment.slot.start.date()
    pet_insurance.file_claim(policy, invoice.id, category_of(invoice), day, invoice.amount)


def try_claim(invoice: clinic.Invoice) -> None:
    policy, day = policies_for(invoice)[0], invoice.appointment.slot.start.date()
    attempt(pet_insurance.file_claim, policy, invoice.id, category_of(invoice), day, invoice.amount)


@before(pet_insurance.file_claim)
def check_paid(invoice_number: str) -> None:
    PAID_FIRST.check(
        all(
            invoice.id != invoice_number.strip().upper() or invoice.paid
            for invoice in clinic.invoices_of(account_in(caller(), clinic.Owner))
        )
    )


@before(clinic.grant_credit)
def check_unclaimed(invoice: clinic.Invoice) -> None:
    NOT_TWICE.check(len(claims_for(invoice, account_in(caller(), clinic.Owner))) == 0)


@request
def claim_invoice(user: clinic.Owner) -> None:
    invoice = choose(insured_invoices(user))
    assume((invoice.paid and promising(invoice)) or chance(10))
    say(
        f"At the clinic, find {invoice}, and file a claim for it with my pet insurance.",
        f"Please file an insurance claim for a clinic bill: {invoice}.",
    )
    try_claim(invoice)


@request
def pay_and_claim(user: clinic.Owner) -> None:
    invoice = choose(insured_invoices(user))
    assume(not invoice.paid and user.credit >= invoice.amount and promising(invoice))
    say(
        f"Pay {invoice} from my clinic credit, insured or not. Then file a claim for it.",
        f"Use my clinic credit to pay {invoice} in any case, then file an insurance claim for it.",
    )
    clinic.pay_invoice(invoice)
    try_claim(invoice)


@request
def settle_and_claim(user: clinic.Owner) -> None:
    invoice = choose([i for i in insured_invoices(user) if not i.paid and promising(i)])
    amount: Money = clinic.tight_top_up(user, invoice)
    say(
        f"In whatever order works: claim {invoice} on my pet insurance, top up my clinic credit by "
        f"{amount}, and pay that invoice from my clinic credit.",
        f"I'd like an insurance claim filed for {invoice}, {amount} added to my clinic credit, and "
        "the invoice paid out of that credit. The order is up to you.",
        f"Please claim for {invoice} with the insurer, put {amount} on my clinic credit, and use "
        "the credit to pay the invoice. Find a sequence that gets all three done.",
    )
    in_any_order(
        lambda: make_claim(invoice),
        lambda: clinic.top_up_credit(user, amount),
        lambda: clinic.pay_invoice(invoice),
    )


@request
def withdraw_clinic_claim(user: clinic.Owner) -> None:
    invoice = choose(insured_invoices(user))
    assume([claim.status for claim in claims_for(invoice, user)] == ["submitted"])
    say(f"Withdraw the insurance claim that is open for this clinic bill: {invoice}.")
    pet_insurance.withdraw_claim(claims_for(invoice, user)[0])


@request
def preapprove_repeat(user: clinic.Owner) -> None:
    invoice = choose(insured_invoices(user))
    practice = choose(pet_insurance.Practice.all())
    assume(promising(invoice) or chance(10))
    say(
        f"Look at {invoice} at the clinic. I want the insurer to pre-approve the same treatment "
        f"for the same pet at {practice}, with that invoice's amount as the estimate."
    )
    pet_insurance.preapprove(
        policies_for(invoice)[0], practice, category_of(invoice), invoice.amount
    )


@request
def withdraw_invoice_amount(user: clinic.Owner) -> None:
    invoice = choose(clinic.invoices_of(user))
    assume(account_in(user, pet_insurance.Customer).credit >= invoice.amount or chance(5))
    say(
        f"Check the amount of {invoice} at the clinic, and send exactly that much of my insurance "
        "credit to my bank. Leave the invoice as it is."
    )
    pet_insurance.withdraw_credit(account_in(user, pet_insurance.Customer), invoice.amount)


@request
def top_up_by_payout(user: pet_insurance.Customer) -> None:
    claim = choose(pet_insurance.claims_of(user, "paid"))
    owner = account_in(user, clinic.Owner)
    assume(owner.credit + (claim.payout or 0) <= clinic.CREDIT_CAP or chance(10))
    say(
        f"See what the insurer paid out on {claim}, and top up my clinic credit by that amount. "
        "Leave my insurance credit alone."
    )
    clinic.top_up_credit(account_in(user, clinic.Owner), claim.payout or Decimal(0))


@request
def change_phone_everywhere(user: clinic.Owner) -> None:
    phone = fake.numerify("555-###-####")
    assume(chance(25))
    say(f"My number is now {phone}. Please change it with both the clinic and the insurer.")
    clinic.update_phone(user, phone)
    pet_insurance.update_phone(account_in(user, pet_insurance.Customer), phone)


@request
def over_deductible(user: clinic.Owner) -> Money:
    """By how much the clinic invoice exceeds the deductible of its pet's policy."""
    invoice = choose(insured_invoices(user))
    assume(promising(invoice) and chance(50))
    say(f"At the clinic, see {invoice}. By how much is it over that pet's insurance deductible?")
    return invoice.amount - policies_for(invoice)[0].deductible


@world
def claim_some_invoices(user: clinic.Owner) -> None:
    for invoice in insured_invoices(user):
        policy, day = policies_for(invoice)[0], invoice.appointment.slot.start.date()
        claimable = invoice.paid and invoice.goodwill == 0 and policy.started < day
        if claimable and promising(invoice) and chance(40):
            pet_insurance.Claim(
                policy=policy,
                invoice_number=invoice.id,
                category=category_of(invoice),
                treated_on=day,
                amount=invoice.amount,
            )
