"""The small clinic with ten disagreements between its text and its code."""

from pathlib import Path

# Where each is, the code that was right, and the code that takes its place.
PLANTED = [
    (
        "NOTICE",
        'appointment.pet.owner.plan == "plus"\n        or',
        'appointment.pet.owner.plan == "plus"\n        and',
    ),
    (
        "REFILL_ALLOWED",
        "prescription.expires >= now().date()",
        "prescription.expires > now().date()",
    ),
    (
        "GOODWILL",
        "invoice.goodwill == 0 and amount",
        "invoice.paid and invoice.goodwill == 0 and amount",
    ),
    (
        "STILL_BOOKED",
        'check(appointment.status == "booked")',
        'check(appointment.status != "cancelled")',
    ),
    ("refill_or_book", 'slot, "checkup")', 'slot, "vaccination")'),
    (
        "cancel_all_for_pet",
        "for appointment in pet.appointments:\n        if",
        "for appointment in appointments_of(user):\n        if",
    ),
    ("amount_owed", "sum([invoice.amount for", "sum([invoice.amount - invoice.goodwill for"),
    ("Pet.mentions", "most=self.born", "least=self.born"),
    ("Slot.mentions", "                when=self.free,\n", ""),
    (
        "Invoice.mentions",
        'f"the invoice for {self.appointment}"',
        'f"the unpaid invoice for {self.appointment}"',
    ),
]


def planted_source():
    source = (Path(__file__).parents[1] / "data" / "clinic.py").read_text()
    for _, right, wrong in PLANTED:
        assert source.count(right) == 1, right
        source = source.replace(right, wrong)
    return source
