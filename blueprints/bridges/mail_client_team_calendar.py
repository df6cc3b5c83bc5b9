"""The caller has both a mailbox (mail_client) and a calendar (team_calendar), under a separate
employee id in each. Mail is often timed by the meetings and absences in the calendar, and meetings
by the follow-ups in the mailbox.
"""

from __future__ import annotations

from datetime import date, datetime, timedelta

import mail_client
import team_calendar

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

BACK_DAY = "the first working day after"
LAST_DAY = "the last day of"

AWAY_DAYS = Rule(
    "In the mailbox, do not schedule a draft for, or snooze a follow-up to, a day that is "
    "covered by one of the caller's active absences in the calendar (its first and last days "
    "included). Sending now and opening a new follow-up are not limited."
)
WORKING_DAY = Rule(
    "The first working day after an absence is the earliest day after its last day that is a "
    "Monday to Friday, is not a closed date of the caller's site in the calendar, and is not "
    "covered by another of the caller's active absences."
)


@before(mail_client.send_draft)
def no_sending_while_away(send_on: date | None) -> None:
    AWAY_DAYS.check(
        send_on is None
        or not team_calendar.is_away(account_in(caller(), team_calendar.Employee), send_on)
    )


@before(mail_client.snooze_follow_up)
def no_snoozing_into_absence(until: date) -> None:
    AWAY_DAYS.check(not team_calendar.is_away(account_in(caller(), team_calendar.Employee), until))


def calendar_of(user: mail_client.Employee) -> team_calendar.Employee:
    return account_in(user, team_calendar.Employee)


def coming_absences(user: mail_client.Employee) -> list[team_calendar.Absence]:
    return [
        a for a in calendar_of(user).absences if a.status == "active" and a.last_day >= now().date()
    ]


def coming_invitations(user: mail_client.Employee) -> list[team_calendar.Invitation]:
    return [i for i in calendar_of(user).invitations if i.meeting.status == "scheduled"]


def back_on(absence: team_calendar.Absence) -> date:
    person = absence.employee
    day = absence.last_day + timedelta(days=1)
    while (
        day.weekday() > 4 or day in person.site.closed_dates or team_calendar.is_away(person, day)
    ):
        day = day + timedelta(days=1)
    return day


def open_follow_ups(user: mail_client.Employee) -> list[mail_client.FollowUp]:
    return [f for m in mail_client.live_mail(user) for f in m.follow_ups if f.status == "open"]


def untracked_mail(user: mail_client.Employee) -> list[mail_client.Message]:
    return [
        m
        for m in mail_client.working_mail(user)
        if not any(f.status == "open" for f in m.follow_ups)
    ]


def ready_drafts(user: mail_client.Employee) -> list[mail_client.Draft]:
    return [
        d
        for d in user.drafts
        if d.status == "open"
        and d.kind != "forward"
        and d.recipient.kind != "blocked"
        and (d.source is None or d.source.status != "purged")
    ]


def within_quota(user: mail_client.Employee) -> bool:
    return mail_client.usage(user) <= user.plan.quota_mb


def in_reach(day: date) -> bool:
    return (day - now().date()).days <= mail_client.SCHEDULE_DAYS


def at_time(day: date, hour: int, minute: int) -> datetime:
    return datetime(day.year, day.month, day.day, hour, minute)


def can_host(person: team_calendar.Employee, start: datetime, minutes: int) -> bool:
    return team_calendar.site_open(person.site, start, minutes) and not team_calendar.is_away(
        person, start.date()
    )


@request
def remind_on_meeting_day(user: mail_client.Employee) -> None:
    assume(calendar_of(user).active)
    meeting = choose(
        team_calendar.upcoming(calendar_of(user)),
        mentions=lambda m: [f"the upcoming {m.title} meeting I'm hosting", f"meeting {m.id}"],
    )
    message = choose(untracked_mail(user))
    say(
        f"In my mail, put a reminder on {message}, due on the day that my calendar has for "
        f"{meeting}.",
        f"I'll need {message} at {meeting}. Look up that meeting's date in the calendar, and "
        "open a reminder follow-up on the email for that same day.",
        f"Could you check the calendar for the date of {meeting}, and set a mailbox reminder on "
        f"{message} that's due then?",
        f"Mail reminder, please, on {message}. Due date: the day of {meeting} in my calendar.",
        f"I always forget the background reading. Add a reminder in my mailbox to {message}, for "
        f"the very day on which the calendar shows {meeting}.",
        f"Find {meeting} in the calendar, and use its date as the due date of a new reminder on "
        f"{message} in my mail.",
    )
    mail_client.create_follow_up(message, "reminder", meeting.starts_at.date())


@request
def send_around_absence(user: mail_client.Employee) -> None:
    assume(calendar_of(user).active and within_quota(user))
    absence = choose(
        coming_absences(user),
        mentions=lambda a: [
            f"my current or upcoming {a.kind} absence",
            f"the {a.kind} absence I have booked",
        ],
    )
    assume(
        len(
            [
                a
                for a in calendar_of(user).absences
                if a.kind == absence.kind and a.status == "active"
            ]
        )
        == 1
    )
    assume(absence.last_day > now().date() and (in_reach(back_on(absence)) or chance(15)))
    draft = choose(ready_drafts(user))
    timing = BACK_DAY if chance(78) else LAST_DAY
    say(
        f"In my mail, schedule {draft} for {timing} {absence}, which is in my calendar. That day "
        "or not at all.",
        f"Check my calendar for {absence}. I want the mailbox to send {draft} on {timing} that "
        "absence, and on no other day.",
        f"Could you set {draft} to go out from my mail on {timing} {absence}? The dates are in "
        "the calendar. If that day won't do, leave it.",
        f"Scheduled email, please: {draft}, on exactly {timing} {absence}, as recorded in the "
        "calendar.",
        f"I don't want {draft} to go yet. Take {timing} {absence} from my calendar, and schedule "
        "the email for precisely that date.",
        f"Use the calendar to work out {timing} {absence}, then have my mail send {draft} on "
        "that day. Don't pick a different one.",
    )
    mail_client.send_draft(draft, back_on(absence) if timing == BACK_DAY else absence.last_day)


@request
def snooze_until_invited(user: mail_client.Employee) -> None:
    assume(calendar_of(user).active)
    invitation = choose(
        coming_invitations(user),
        mentions=lambda i: [
            f"the upcoming {i.meeting.title} meeting that {i.meeting.organizer.name} invited me to",
            f"the upcoming meeting that {i.meeting.organizer.name} invited me to",
        ],
    )
    assume(invitation.response not in ["withdrawn", "declined"])
    day = invitation.meeting.starts_at.date()
    earlier = [f for f in open_follow_ups(user) if f.due_on < day]
    fitting = [
        f
        for f in earlier
        if (day - f.due_on).days <= mail_client.SNOOZE_DAYS
        and f.times_snoozed < mail_client.MAX_SNOOZES
    ]
    assume(len(fitting) > 0 or chance(20))
    follow_up = choose(fitting if len(fitting) > 0 else earlier)
    say(
        f"In my mail, snooze {follow_up} until the day of {invitation}, which is in my calendar. "
        "That day or no change.",
        f"I can't deal with {follow_up} before {invitation}. Get that meeting's date from the "
        "calendar, and snooze the mail follow-up to exactly that day.",
        f"Could you look in the calendar for the date of {invitation}, and put off {follow_up} "
        "in my mailbox to then, in one snooze?",
        f"Mailbox snooze, please, for {follow_up}. New due date: the calendar date of "
        f"{invitation}, and no other.",
        f"I'll get my answer at {invitation}. See which day the calendar has it on, and snooze "
        f"{follow_up} in my mail straight to that day.",
        f"Take the date of {invitation} from my calendar and snooze {follow_up} to it in the "
        "mailbox. If that can't be done, leave it as it is.",
    )
    mail_client.snooze_follow_up(follow_up, invitation.meeting.starts_at.date())


@request
def block_time_for_follow_up(user: mail_client.Employee) -> None:
    assume(calendar_of(user).active)
    follow_up = choose(
        open_follow_ups(user),
        mentions=lambda f: [
            f"my open follow-up on message {f.message.id}",
            f"my open follow-up on an email from {f.message.correspondent.name}",
        ],
    )
    assume(follow_up.due_on > now().date())
    hour = choose([10, 11, 14, 15])
    minutes = choose([30, 45, 60])
    assume(can_host(calendar_of(user), at_time(follow_up.due_on, hour, 0), minutes) or chance(25))
    say(
        f"Find {follow_up} in my mail. On its due date, put an internal meeting in my calendar "
        f"at {hour}:00 for {minutes} minutes, titled with that email's exact subject. No guests, "
        "room or invitations.",
        f"I need time to deal with {follow_up} in my mailbox. In the calendar, create an "
        f"internal meeting of {minutes} minutes at {hour}:00 on the day it's due, just for me, "
        "with the email's subject, word for word, as the title.",
        f"Could you block {minutes} minutes in my calendar at {hour}:00 on the due date of "
        f"{follow_up} in my mail? Make it internal, with nobody else and no room, and copy the "
        "email's subject exactly for its title.",
        f"New calendar meeting: internal, no guests or room, {hour}:00, {minutes} minutes. Its "
        f"date is the due date of {follow_up} in my mailbox, and its title is that email's "
        "subject, unchanged.",
        f"My mail has {follow_up}. Use its due date and the email's subject line, as it stands, "
        f"for the date and title of an internal calendar meeting at {hour}:00, lasting {minutes} "
        "minutes, with only me in it.",
        f"So that {follow_up} in my mail actually gets done, add an internal meeting to the "
        f"calendar on the day it falls due, at {hour}:00 for {minutes} minutes. Name it exactly "
        "as the email's subject; no outside guests, invitees or room.",
    )
    team_calendar.create_meeting(
        follow_up.message.subject, at_time(follow_up.due_on, hour, 0), minutes, "internal", 0
    )


@request
def move_meeting_to_due_date(user: mail_client.Employee) -> None:
    assume(calendar_of(user).active)
    follow_up = choose(
        open_follow_ups(user),
        mentions=lambda f: [
            f"my open follow-up on {f.message}",
            f"my open follow-up on an email from {f.message.correspondent.name}",
        ],
    )
    assume(follow_up.due_on > now().date())
    meeting = choose(
        [
            m
            for m in team_calendar.upcoming(calendar_of(user))
            if m.starts_at.date() != follow_up.due_on
        ]
    )
    start = at_time(follow_up.due_on, meeting.starts_at.hour, meeting.starts_at.minute)
    assume(can_host(calendar_of(user), start, meeting.minutes) or chance(20))
    say(
        f"In the calendar, move {meeting} to the day on which {follow_up} is due in my mail, "
        "keeping its time of day.",
        f"Check my mailbox for the due date of {follow_up}. I want {meeting} moved to that date "
        "in the calendar, at the same start time as now.",
        f"Could you reschedule {meeting} in my calendar so that it falls on the due date of "
        f"{follow_up} in my mail? Same time of day, and no other date.",
        f"Calendar change for {meeting}: same start time, but on the date that my mailbox shows "
        f"as due for {follow_up}.",
        f"It makes sense to handle both on one day. Take the due date of {follow_up} from my "
        f"mail, and shift {meeting} to it in the calendar without changing the time.",
        f"Look up when {follow_up} is due in my mail, then put {meeting} on that day in the "
        "calendar at its present time. If it can't go there, leave it.",
    )
    team_calendar.move_meeting(
        meeting, at_time(follow_up.due_on, meeting.starts_at.hour, meeting.starts_at.minute)
    )


@request
def line_up_mail_for_meeting(user: mail_client.Employee) -> None:
    assume(calendar_of(user).active and (within_quota(user) or chance(30)))
    meeting = choose(
        team_calendar.upcoming(calendar_of(user)),
        mentions=lambda m: [f"the upcoming {m.title} meeting I'm hosting", f"meeting {m.id}"],
    )
    assume(meeting.starts_at.date() > now().date())
    draft = choose(ready_drafts(user))
    message = choose([m for m in untracked_mail(user) if m != draft.source])
    say(
        f"Get the date of {meeting} from my calendar. In my mail, schedule {draft} for that day "
        f"and put a reminder on {message} due that day. If one isn't possible, still do the "
        "other.",
        f"Two mail jobs for the day that the calendar has for {meeting}: have {draft} go out "
        f"then, and set a reminder on {message} for then. Do whichever you can, and use no other "
        "date.",
        f"Could you see which day {meeting} is on in the calendar, then schedule {draft} and a "
        f"reminder on {message} in my mailbox for that exact day? Skip either one if it can't be "
        "done.",
        f"I'm preparing for {meeting}. On its calendar date, I want my mail to send {draft}, and "
        f"a reminder to fall due on {message}. Should one be refused, just do the other.",
        f"Using the calendar date of {meeting}: schedule {draft} in the mailbox, and open a "
        f"reminder on {message}. They're independent, so leave out any that isn't allowed.",
        f"Please time two things in my mail for the day of {meeting}, as the calendar shows it: "
        f"the sending of {draft}, and a new reminder on {message}. If only one works on that "
        "day, do that one alone.",
    )
    attempt(mail_client.send_draft, draft, meeting.starts_at.date())
    attempt(mail_client.create_follow_up, message, "reminder", meeting.starts_at.date())


@request
def remind_when_back(user: mail_client.Employee) -> None:
    assume(calendar_of(user).active)
    absence = choose(
        coming_absences(user),
        mentions=lambda a: [
            f"my current or upcoming {a.kind} absence",
            f"the {a.kind} absence I have booked",
        ],
    )
    assume(
        len(
            [
                a
                for a in calendar_of(user).absences
                if a.kind == absence.kind and a.status == "active"
            ]
        )
        == 1
    )
    message = choose(untracked_mail(user))
    say(
        f"In my mail, put a reminder on {message}, due on the first working day after {absence} "
        "in my calendar.",
        f"I'll leave {message} until I'm back. Check the calendar for {absence}, and set a "
        "mailbox reminder on that email for the first working day after it.",
        f"Could you work out from my calendar the first working day after {absence}, and open a "
        f"reminder in my mail on {message} for that day?",
        f"Mail reminder on {message}, please. Due date: the first working day after {absence}, "
        "going by the calendar.",
        f"I don't want {message} to get buried while I'm away. Add a reminder to it in my "
        f"mailbox for the first working day after {absence}, whose dates are in the calendar.",
        f"Find {absence} in my calendar, and make the first working day after it the due date of "
        f"a new reminder on {message} in my mail.",
    )
    mail_client.create_follow_up(message, "reminder", back_on(absence))
