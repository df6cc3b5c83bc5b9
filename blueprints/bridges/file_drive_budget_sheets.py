"""The file drive and the budget spreadsheets belong to one company, whose staff keep the paperwork
behind their budgets on the drive. A person has a separate id in each service, and the same email
address in both.
"""

from __future__ import annotations

from datetime import date, timedelta

import budget_sheets
import file_drive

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

CLEARED_KEEPER = Rule(
    "A new editor share of a confidential budget workbook may be given only by a caller whose "
    "own clearance on the file drive is confidential or restricted. Viewer shares, and changes "
    "to existing shares, are not affected."
)
WORKBOOK_FOLDER = Rule(
    "When asked to set up the drive folder for a budget workbook, name it with exactly the "
    "workbook's title, and make its highest allowed label confidential if the workbook is "
    "confidential, and internal if it is not."
)


@before(budget_sheets.share_workbook)
def check_keeper_clearance(workbook: budget_sheets.Workbook, access: budget_sheets.Access) -> None:
    if workbook.confidential and access == "editor":
        CLEARED_KEEPER.check(
            account_in(caller(), file_drive.Employee).clearance in ["confidential", "restricted"]
        )


def workbooks_kept(user: file_drive.Employee) -> list[budget_sheets.Workbook]:
    return account_in(user, budget_sheets.Staff).workbooks


def expenses_kept(user: file_drive.Employee) -> list[budget_sheets.Expense]:
    return [e for w in workbooks_kept(user) for e in budget_sheets.expenses_in(w)]


def last_author(document: file_drive.Document) -> file_drive.Employee:
    return [v.author for v in document.versions if v.status == "current"][0]


def link_end(document: file_drive.Document, partner: file_drive.Partner) -> date:
    return [x.expires_on for x in document.links if x.partner == partner and x.status == "enabled"][
        0
    ]


def share_end(share: budget_sheets.Share) -> date:
    return share.expires_on or now().date()


def link_allowed(document: file_drive.Document, partner: file_drive.Partner, day: date) -> bool:
    days = (day - now().date()).days
    if document.label == "confidential":
        return days <= file_drive.CONFIDENTIAL_LINK_DAYS and file_drive.nda_covers(partner, day)
    return document.label == "public" or (
        document.label == "internal" and days <= file_drive.INTERNAL_LINK_DAYS
    )


@request
def folder_for_workbook(user: file_drive.Employee) -> None:
    expense = choose(
        expenses_kept(user),
        mentions=lambda e: [
            f"invoice {e.invoice_number} from {e.vendor}",
            f"the {e.vendor} invoice dated {e.invoice_date}",
        ],
    )
    assume(expense.status == "posted")
    assume(all(f.name.lower() != expense.line.sheet.workbook.title.lower() for f in user.folders))
    say(
        f"Find which of my budget workbooks has {expense}, and set up that workbook's folder on "
        "my drive. Leave it empty.",
        f"I need somewhere to keep the paperwork for the budget workbook in which {expense} is "
        "booked. Please set up the drive folder for that workbook.",
        f"In the budget sheets, {expense} is in one of my workbooks. Could you create the "
        "standard drive folder for that workbook?",
        "New empty folder on the drive, please: the one for whichever budget workbook carries "
        f"{expense}, named and labelled in the usual way.",
        f"Audit is asking about {expense}. Look up its workbook in the budget sheets, and set up "
        "the folder for that workbook on my drive; I'll fill it myself.",
        "Would you make the drive folder that goes with a budget workbook of mine? I mean the "
        f"workbook where I entered {expense}.",
    )
    workbook = expense.line.sheet.workbook
    label: file_drive.Label = "confidential" if workbook.confidential else "internal"
    file_drive.create_folder(workbook.title, label)


@request
def record_from_invoice(user: file_drive.Employee) -> None:
    expense = choose(
        expenses_kept(user), mentions=lambda e: [f"invoice {e.invoice_number} from {e.vendor}"]
    )
    assume(expense.status == "posted" and expense.invoice_date <= now().date())
    document = choose([d for d in file_drive.live_documents(user) if len(d.retention) == 0])
    record_class = choose(file_drive.RecordClass.all())
    say(
        f"On the drive, declare {document} a record in {record_class}. For its record date, use "
        f"the invoice date that my budget sheets show for {expense}.",
        f"I'm keeping {document} as backup for {expense}. Look up that invoice's date in my "
        f"budget workbooks, and make the drive file a record of that date under {record_class}.",
        f"Could you put {document} under retention on the drive, in {record_class}? It should "
        f"bear the invoice date of {expense} in the budget sheets, not the day I entered it.",
        f"Record declaration for the drive: {document}, {record_class}, with the record date "
        f"taken from the invoice date of {expense} in my budget workbooks.",
        f"Finance wants {document} retained along with {expense}. Get the date on that invoice "
        f"from the budget sheets, and declare the file on the drive in {record_class} with that "
        "as its record date.",
        f"Please give {document} a retention entry on the drive, using {record_class}. The "
        f"record date is the invoice date of {expense}, which you'll find in my budget sheets.",
    )
    file_drive.declare_record(
        document,
        record_class,
        expense.invoice_date,
        file_drive.keep_date(record_class, expense.invoice_date),
    )


@request
def copy_for_invoice(user: file_drive.Employee) -> None:
    expense = choose(
        expenses_kept(user), mentions=lambda e: [f"the {e.vendor} invoice dated {e.invoice_date}"]
    )
    assume(expense.status == "posted")
    document = choose(file_drive.live_documents(user))
    folder = choose(
        [f for f in user.folders if file_drive.takes(f, document.label)]
        if chance(90)
        else user.folders
    )
    assume(user.used_mb + file_drive.current_mb(document) <= user.quota_mb or chance(20))
    say(
        f"On the drive, copy {document} into {folder}. Name the copy with just the invoice "
        f"number that my budget sheets have for {expense}.",
        f"I file backup by invoice number. Look up {expense} in my budget workbooks, and put a "
        f"copy of {document} in {folder} on the drive, with that number alone as its name.",
        f"Could you make a drive copy of {document} in {folder}? Its whole name should be the "
        f"invoice number of {expense}, exactly as in the budget sheets.",
        f"Accounts payable wants supporting papers for {expense}. Get its invoice number from "
        f"the budget sheets, and save a copy of {document} under exactly that name in {folder} "
        "on my drive.",
        f"Drive copy, please: {document}, into {folder}, named with the invoice number of "
        f"{expense} from my budget workbooks and nothing more, not even an extension.",
        f"I can't remember the number of {expense}, but it's in my budget sheets. Use that "
        f"invoice number, and only that, as the name of a new copy of {document} in {folder} on "
        "the drive.",
    )
    file_drive.copy_document(document, folder, expense.invoice_number)


@request
def memo_by_link_end(user: file_drive.Employee) -> None:
    link = choose(
        [
            x
            for x in file_drive.links_of(user)
            if x.status == "enabled" and x.document.status == "active"
        ]
    )
    assume(0 <= (link.expires_on - now().date()).days <= 365)
    document = link.document
    partner = link.partner
    sheet = choose(
        [
            s
            for w in workbooks_kept(user)
            for s in w.sheets
            if not s.period.closed and not budget_sheets.has_open(s, "transfer_memo")
        ]
    )
    say(
        f"In the budget sheets, open a transfer memo follow-up on {sheet}, due on the expiry "
        f"date of the working drive link that {partner} has to {document}.",
        f"I owe a transfer memo by the time {partner} loses access to {document}. Find the "
        "expiry date of their enabled link on the drive, and add a transfer memo follow-up for "
        f"that very day to {sheet}.",
        f"Could you check on the drive what the last day is of the current link to {document} "
        f"for {partner}, and put a transfer memo follow-up on {sheet} in the budget sheets, due "
        "that day?",
        f"New budget follow-up for {sheet}: transfer memo, due on the same date as the enabled "
        f"drive link to {document} for {partner} expires.",
        f"On the drive, {partner} has a live link to {document}. Use its expiry date as the due "
        f"date of a new transfer memo follow-up on {sheet}.",
        f"Please log a transfer memo follow-up against {sheet}. It should fall due on the last "
        f"day on which the drive link for {partner} to {document} still works.",
    )
    budget_sheets.open_follow_up(sheet, "transfer_memo", link_end(document, partner))


@request
def link_until_share_ends(user: file_drive.Employee) -> None:
    share = choose(
        [
            s
            for w in workbooks_kept(user)
            for s in w.shares
            if budget_sheets.is_live(s) and s.expires_on is not None
        ]
    )
    assume((share_end(share) - now().date()).days <= 365)
    partner = choose(file_drive.Partner.all())
    unlinked = [
        d
        for d in file_drive.live_documents(user)
        if not any(x.partner == partner and x.status == "enabled" for x in d.links)
    ]
    document = choose(
        [d for d in unlinked if link_allowed(d, partner, share_end(share))]
        if chance(85)
        else unlinked
    )
    say(
        f"On the drive, give {partner} a link to {document} that expires on the same date as "
        f"{share} does in the budget sheets. That date or no link.",
        f"The review ends when {share} runs out. Look up that expiry date in the budget sheets, "
        f"and create a drive link to {document} for {partner} with exactly the same one.",
        f"Could you let {partner} read {document} through a drive link? Its last day must match "
        f"the last day of {share} in the budget sheets; if it can't, skip it.",
        f"Outside link on the drive, please: {document}, for {partner}, expiring on the expiry "
        f"date of {share} in the budget sheets, and no other date.",
        "I want two things to end together. Check the budget sheets for the expiry date of "
        f"{share}, and set up a drive link to {document} for {partner} that expires on that very "
        "day, or none at all.",
        f"Please create a link on the drive so that {partner} can see {document}. Copy its "
        f"expiry date from {share} in the budget sheets, and don't shorten it.",
    )
    file_drive.create_link(document, partner, share_end(share))


@request
def workbook_for_author(user: file_drive.Employee) -> None:
    document = choose(
        [
            d
            for d in file_drive.live_documents(user)
            if last_author(d) != user and last_author(d).active
        ]
    )
    colleague = choose(budget_sheets.Staff.where(email=last_author(document).email))
    assume(colleague.active and colleague != account_in(user, budget_sheets.Staff))
    unshared = [
        w
        for w in workbooks_kept(user)
        if not any(s.colleague == colleague and budget_sheets.is_live(s) for s in w.shares)
    ]
    workbook = choose(
        [w for w in unshared if budget_sheets.may_see(w, colleague)] if chance(85) else unshared
    )
    access: budget_sheets.Access = "editor" if chance(35) else "viewer"
    until = now().date() + timedelta(days=choose([7, 11, 14, 18]))
    say(
        f"Whoever saved the current version of {document} on the drive needs my figures. In the "
        f"budget sheets, give them {access} access to {workbook} through {until}, on those terms "
        "or not at all.",
        f"Check on the drive who wrote the latest version of {document}, and share {workbook} "
        f"with that person in the budget sheets at {access} level, expiring on {until}. Don't "
        "vary that or touch other shares.",
        f"Could you add the author of the current drive version of {document} to {workbook} in "
        f"the budget sheets? Exactly {access} access, last day {until}, and don't bump anyone.",
        f"New budget share only: {workbook}, {access}, last day {until}, for the colleague who "
        f"saved the current version of {document} on the drive. If that can't be done as stated, "
        "skip it.",
        f"I forget who last saved {document} on the drive. Find out, and let them into "
        f"{workbook} in the budget sheets with {access} rights up to and including {until}. Just "
        "that, or nothing.",
        f"Please look up the person behind the newest version of {document} on my drive, and "
        f"give them a {access} share of {workbook} in the budget sheets with an expiry date of "
        f"{until}. No other level or date, and leave everyone else alone.",
    )
    budget_sheets.share_workbook(
        workbook, budget_sheets.find_staff(last_author(document).email), access, until
    )


@request(alone=True)
def document_for_editors(user: file_drive.Employee) -> None:
    workbook = choose([w for w in workbooks_kept(user) if len(budget_sheets.live_editors(w)) > 0])
    people = [
        p
        for s in budget_sheets.live_editors(workbook)
        for p in file_drive.Employee.where(email=s.colleague.email)
    ]
    assume(len(people) == len(budget_sheets.live_editors(workbook)))
    assume(
        all(s.colleague.active for s in budget_sheets.live_editors(workbook))
        and all(p.active and p != user for p in people)
    )
    document = choose(
        [
            d
            for d in file_drive.live_documents(user)
            if d.label != "restricted" and not any(file_drive.has_access(d, p) for p in people)
        ]
    )
    assume(any(file_drive.cleared(p, document.label) for p in people))
    role: file_drive.Role = "viewer" if chance(60) else "commenter"
    say(
        f"On the drive, share {document} with {role} access for each colleague who can currently "
        f"edit {workbook} in the budget sheets. Skip anyone it can't be shared with as it is.",
        f"Everyone with a live editor share of {workbook} in the budget sheets should get {role} "
        f"access to {document} on the drive. If someone can't have it, leave them out and do the "
        "rest.",
        f"Could you see who else has edit access to {workbook} today in the budget sheets, and "
        f"add each of them to {document} on the drive as a {role}, wherever that's allowed? "
        "Don't relabel the file.",
        f"Drive shares, please: {document}, {role} role, for the present editors of {workbook} "
        "in the budget sheets. As many of them as you can, with the file left as it is.",
        f"The colleagues who edit {workbook} need some background. Look up whose editor access "
        f"is still in force in the budget sheets, and give them {role} access to {document} on "
        "the drive, passing over any who may not have it.",
        f"Please make each current editor of {workbook} in the budget sheets a {role} of "
        f"{document} on my drive. If that's not possible for one of them, just skip that person.",
    )
    for share in budget_sheets.live_editors(workbook):
        for person in file_drive.search_employees(share.colleague.email):
            if person.email == share.colleague.email:
                attempt(file_drive.share_document, document, person, role)
