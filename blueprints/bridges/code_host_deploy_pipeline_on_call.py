"""The code host, the deployment console and the on-call tool belong to one engineering
organisation, and each engineer has a separate id in each. Nothing is copied between them
automatically, so dates, titles and times must be looked up in one and entered in another.
"""

from __future__ import annotations

from datetime import date

import code_host
import deploy_pipeline
import on_call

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

CAUSE_PHRASES: dict[str, deploy_pipeline.Cause] = {
    "a bad change of ours": "release",
    "a fault at our cloud provider": "provider",
}
RELEASE_FREEZE_NAMES = ["Library release day", "Release watch", "Launch hold", "Dependency rollout"]
SHIFT_FREEZE_NAMES = ["Quiet pager", "Thin cover", "Stability watch", "Solo on-call"]

PRESENT_FOR_FREEZE = Rule(
    "Do not declare a change freeze in the deployment console if its first day falls within the "
    "caller's time away in the on-call tool, the first and last days away included. Absences in "
    "the code host do not count for this."
)
INCIDENT_OUTAGE = Rule(
    "When an incident from the on-call tool is logged as an outage in the deployment console, "
    "the outage starts exactly when the incident started, and lasts the minutes from then until "
    "the incident was mitigated."
)
ITEM_ISSUE = Rule(
    "When an action item from the on-call tool is tracked in the code host, open 1 issue of "
    "kind bug with exactly the item's title. It is due on the item's due date, or today if that "
    "date is before today. Leave the action item as it is."
)


@before(deploy_pipeline.declare_freeze)
def check_present_for_freeze(first_day: date) -> None:
    PRESENT_FOR_FREEZE.check(
        not on_call.away_during(account_in(caller(), on_call.Engineer), first_day, first_day)
    )


def apps_of(user: on_call.Engineer) -> list[deploy_pipeline.App]:
    return account_in(user, deploy_pipeline.Engineer).apps


def repositories_of(user: on_call.Engineer) -> list[code_host.Repository]:
    return code_host.active_repositories(account_in(user, code_host.Developer))


def unfinished_items(user: on_call.Engineer) -> list[on_call.ActionItem]:
    return [i for i in user.action_items if i.status == "open"]


def impact_minutes(incident: on_call.Incident) -> int:
    ended = incident.mitigated_at
    if ended is None:
        return 0
    span = ended - incident.started_at
    return span.days * 1440 + span.seconds // 60


def release_days(repository: code_host.Repository) -> list[date]:
    return [r.window.day for r in repository.releases if r.status == "scheduled"]


def releasing(user: on_call.Engineer) -> list[code_host.Repository]:
    return [
        r
        for r in repositories_of(user)
        if len(release_days(r)) == 1 and release_days(r)[0] > now().date()
    ]


@request
def outage_from_incident(user: on_call.Engineer) -> None:
    incident = choose(
        [
            i
            for i in user.incidents
            if i.component.environment == "production"
            and i.customers_affected > 0
            and 1 <= impact_minutes(i) <= 1440
            and (now() - i.started_at).days < 60
        ]
    )
    app = choose(apps_of(user))
    assume(all([o.started_at.date() != incident.started_at.date() for o in app.outages]))
    share = choose([10, 20, 35, 50, 80, 100])
    why = choose(list(CAUSE_PHRASES))
    say(
        f"Log {incident} from the on-call tool as an outage of {app} in the deployment console. "
        f"It hit {share}% of that app's traffic, and the cause was {why}.",
        f"It turns out {app} lost {share}% of its traffic during {incident}, because of {why}. "
        "Take the times from the on-call tool and record the outage in the deployment console.",
        f"Could you add an outage for {app} in the deployment console, matching {incident} in "
        f"the on-call tool? Traffic affected was {share}%, due to {why}.",
        f"The error budget of {app} is missing some downtime. Look up {incident} in the on-call "
        f"tool and enter it as an outage in the deployment console: {share}% of traffic, caused "
        f"by {why}.",
        f"Outage entry for the deployment console: {app}, {share}% of traffic, down to {why}, "
        f"from the start to the mitigation of {incident} in the on-call tool.",
        f"I don't remember the times, but the on-call tool has them under {incident}. Please log "
        f"that as an outage of {app} in the deployment console, with {share}% of traffic hit by "
        f"{why}.",
    )
    minutes = impact_minutes(incident)
    cause = CAUSE_PHRASES[why]
    deploy_pipeline.log_outage(
        app,
        incident.started_at,
        minutes,
        share,
        cause,
        deploy_pipeline.debit_for(minutes, share, cause),
    )


@request
def issue_from_action_item(user: on_call.Engineer) -> None:
    item = choose(unfinished_items(user))
    repository = choose(repositories_of(user))
    assume(all([i.title.lower() != item.title.lower() for i in repository.issues]))
    say(
        f"Track {item} from the on-call tool as an issue in {repository} on the code host.",
        f"The work for {item} in the on-call tool belongs in {repository}. Please open the "
        "matching issue on the code host.",
        f"Could you look up {item} in the on-call tool and file it on the code host, in "
        f"{repository}, in the usual way?",
        f"I only ever look at the code host, so put an issue in {repository} to track {item} "
        "from the on-call tool.",
        f"New code host issue in {repository}, please, mirroring {item} in the on-call tool.",
        f"I keep forgetting {item} in the on-call tool. Give it a tracking issue in {repository} "
        "on the code host.",
    )
    code_host.open_issue(repository, "bug", max(item.due_on, now().date()), item.title)


@request
def action_item_from_issue(user: on_call.Engineer) -> None:
    issue = choose(
        [i for r in repositories_of(user) for i in r.issues if i.status == "open"],
        mentions=lambda i: [
            f"the open {i.kind} issue in {i.repository}",
            f'my open issue "{i.title}"',
        ],
    )
    assume(issue.kind != "yank_notice" and issue.due_on >= now().date())
    review = choose([r for r in user.reviews if r.status == "draft"])
    say(
        f"In the on-call tool, add a prevent action item for me to {review}, with the same title "
        f"and due date as {issue} on the code host.",
        f"Fixing {issue} on the code host will stop a repeat. Copy its title and due date into a "
        f"new prevent item on {review} in the on-call tool, assigned to me.",
        f"Could you look up {issue} on the code host and put it on {review} in the on-call tool? "
        "Make it a prevent item in my name, keeping its exact title and deadline.",
        f"New action item in the on-call tool on {review}: kind prevent, assigned to me, title "
        f"and due date as on {issue} in the code host. Don't submit the review.",
        f"I want {review} in the on-call tool to list {issue} from the code host as a prevent "
        "action. I'll own it, and it should carry the issue's title and due date unchanged.",
        f"Please take the title and due date of {issue} on the code host, and use them for a "
        f"prevent action item of mine on {review} in the on-call tool.",
    )
    on_call.add_action_item(review, issue.title, "prevent", user, issue.due_on)


@request
def freeze_on_release_day(user: on_call.Engineer) -> None:
    repository = choose(releasing(user))
    app = choose(apps_of(user))
    name = choose(RELEASE_FREEZE_NAMES)
    say(
        f'In the deployment console, declare a one-day freeze called "{name}" on the production '
        f"cluster of {app}, for the day on which the scheduled release of {repository} goes out "
        "on the code host.",
        f"Find the date of the scheduled release of {repository} on the code host. I want the "
        f"cluster that runs {app} in production frozen for just that day in the deployment "
        f'console, under the name "{name}".',
        f'Could you add a freeze named "{name}" in the deployment console, on the production '
        f"cluster of {app}? It should cover only the day for which {repository} has a release "
        "scheduled on the code host.",
        f'New freeze in the deployment console: "{name}", on the cluster hosting production for '
        f"{app}. First and last day are both the date of the scheduled code host release of "
        f"{repository}.",
        f"I don't want deploys going out on the day that {repository} ships its scheduled "
        f"release on the code host. Freeze the production cluster of {app} for that single day "
        f'in the deployment console, and call it "{name}".',
        f"Please check on the code host when the scheduled release of {repository} is, and put a "
        f'freeze titled "{name}" on the production cluster of {app} in the deployment console, '
        "for that day and no other.",
    )
    day = release_days(repository)[0]
    deploy_pipeline.declare_freeze(
        name, deploy_pipeline.stage_of(app, "production").cluster, day, day
    )


@request
def freeze_during_shift(user: on_call.Engineer) -> None:
    shift = choose([s for s in user.shifts if s.starts_at > now()])
    length = (shift.ends_at.date() - shift.starts_at.date()).days + 1
    assume(
        length <= deploy_pipeline.longest_freeze(account_in(user, deploy_pipeline.Engineer))
        or chance(15)
    )
    cluster = deploy_pipeline.stage_of(choose(apps_of(user)), "production").cluster
    name = choose(SHIFT_FREEZE_NAMES)
    say(
        f'In the deployment console, declare one freeze called "{name}" on {cluster}, from the '
        f"start date through the end date of {shift} in the on-call tool. Don't shorten or "
        "split it.",
        f"I'll be short-handed during {shift}. Get its start and end dates from the on-call "
        f"tool, and freeze {cluster} in the deployment console for all of those days, both "
        f'included, as a single freeze named "{name}" or not at all.',
        f'Could you add a freeze, "{name}", to {cluster} in the deployment console? Its first '
        f"and last days must be the dates on which {shift} starts and ends in the on-call tool, "
        "in one piece.",
        f'New freeze in the deployment console. Name: "{name}". Cluster: {cluster}. Days: every '
        f"date that {shift} touches in the on-call tool, as one entry and no fewer.",
        f"Look up {shift} in the on-call tool, and block deploys to {cluster} from the day it "
        "begins up to and including the day it ends. I want exactly one freeze in the "
        f'deployment console, titled "{name}", of just that length.',
        f'Please put one freeze named "{name}" on {cluster} in the deployment console, covering '
        f"{shift} from the on-call tool, start date and end date included. No other dates will "
        "do.",
    )
    deploy_pipeline.declare_freeze(name, cluster, shift.starts_at.date(), shift.ends_at.date())


@request
def item_due_with_follow_up(user: on_call.Engineer) -> None:
    follow_up = choose(
        [f for a in apps_of(user) for f in a.follow_ups if f.status == "open"],
        mentions=lambda f: [f"the open {f.kind} follow-up for {f.app}"],
    )
    assume(follow_up.due_on >= now().date())
    item = choose([i for i in unfinished_items(user) if i.due_on < follow_up.due_on])
    assume(item.extensions < on_call.extension_limit(item) or chance(40))
    say(
        f"In the on-call tool, extend {item} to the due date of {follow_up} in the deployment "
        "console.",
        f"I'll do {item} together with {follow_up}. Find that follow-up's due date in the "
        "deployment console, and move the action item to the same day in the on-call tool.",
        f"Could you check when {follow_up} is due in the deployment console, and push {item} "
        "back to that date in the on-call tool?",
        f"Deadline change in the on-call tool: {item} should fall due on the same day as "
        f"{follow_up} does in the deployment console.",
        f"I can't finish {item} before {follow_up} is dealt with. Please give the action item, "
        "in the on-call tool, the due date that the follow-up has in the deployment console.",
        f"Take the due date of {follow_up} from the deployment console and make it the new "
        f"deadline of {item} in the on-call tool.",
    )
    on_call.extend_action_item(item, follow_up.due_on)


@request
def postmortem_with_review(user: on_call.Engineer) -> None:
    review = choose(
        user.reviews,
        mentions=lambda r: [f"review {r.id}", f"the review I'm writing for {r.incident}"],
    )
    assume(review.status == "draft" and review.due_on >= now().date())
    app = choose(
        [
            a
            for a in apps_of(user)
            if all([f.kind != "postmortem" or f.status != "open" for f in a.follow_ups])
        ]
    )
    say(
        f"In the deployment console, open a postmortem follow-up for {app}, due on the same day "
        f"as {review} in the on-call tool.",
        f"I owe a postmortem for {app} too. Look up when {review} is due in the on-call tool, "
        "and add the follow-up for that date in the deployment console.",
        f"Could you find the due date of {review} in the on-call tool, and give {app} a "
        "postmortem follow-up with that due date in the deployment console?",
        f"New follow-up in the deployment console: postmortem, for {app}, with the deadline "
        f"copied from {review} in the on-call tool.",
        f"I'd like to write both up at once, so make a postmortem follow-up on {app} in the "
        f"deployment console that falls due exactly when {review} does in the on-call tool.",
        f"Please use the due date of {review}, from the on-call tool, for a new postmortem "
        f"follow-up on {app} in the deployment console.",
    )
    deploy_pipeline.open_follow_up(app, "postmortem", review.due_on)


@request
def line_up_with_release(user: on_call.Engineer) -> None:
    repository = choose(releasing(user))
    item = choose([i for i in unfinished_items(user) if i.due_on < release_days(repository)[0]])
    cluster = deploy_pipeline.stage_of(choose(apps_of(user)), "production").cluster
    name = choose(RELEASE_FREEZE_NAMES)
    say(
        f"Find the day of the scheduled release of {repository} on the code host. Extend {item} "
        f'to that day in the on-call tool, and declare a freeze called "{name}" on {cluster} for '
        "just that day in the deployment console. If one can't be done, still do the other.",
        f"Two things hang on the date of the scheduled code host release of {repository}: in the "
        f"on-call tool, {item} should become due then, and in the deployment console {cluster} "
        f'needs a one-day freeze named "{name}" on that date. Do whichever you can.',
        f"Could you look up on the code host when the scheduled release of {repository} goes "
        f"out, move {item} to that date in the on-call tool, and freeze {cluster} for that day "
        f'only as "{name}" in the deployment console? Skip either one if it isn\'t possible.',
        f"Release prep, using the date of the scheduled release of {repository} on the code "
        f"host. On-call tool: make {item} due that day. Deployment console: one-day freeze "
        f'"{name}" on {cluster} that day. Each is worth doing without the other.',
        f"The fix for {item} ships in the scheduled release of {repository} on the code host. "
        f'Push the item to the release day in the on-call tool, and put a freeze titled "{name}" '
        f"on {cluster} for that single day in the deployment console. Leave out any part that "
        "can't go through.",
        f"Please get the date of the release that {repository} has scheduled on the code host, "
        f'set it as the new deadline of {item} in the on-call tool, and add a freeze "{name}" on '
        f"{cluster} covering only that date in the deployment console. If only one works, do "
        "that one.",
    )
    day = release_days(repository)[0]
    attempt(on_call.extend_action_item, item, day)
    attempt(deploy_pipeline.declare_freeze, name, cluster, day, day)
