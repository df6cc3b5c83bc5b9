"""An applicant tracking system for a company's recruiters."""

from __future__ import annotations

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, Literal

from envgen.blueprint import (
    Entity, Mention, Money, Note, Rule, Service, assume, attempt, back, caller, chance, choose,
    fake, field, now, request, require, say, some, tool, world,
)

Stage = Literal["new", "screened", "interviewing", "offered", "rejected"]
Source = Literal["referral", "job board", "agency", "careers page"]
Reason = Literal["skills gap", "salary mismatch", "no response"]
Team = Literal["Engineering", "Sales", "Finance", "Support"]

PAGE = 25
PASS_MARK = 60


class Recruiter(Entity, id="REC-####"):
    name: str = field(unique=True)
    level: Literal["associate", "lead"]
    away: bool = False
    applications: list[Application] = back("recruiter")

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}"]


class Job(Entity, id="JOB-###"):
    title: str = field(unique=True)
    team: Team
    salary_max: Money
    frozen: bool = False

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.title} job"]


class Candidate(Entity, id="CAN-#####"):
    name: str = field(unique=True)
    email: str = field(unique=True)
    right_to_work: bool
    applications: list[Application] = back("candidate")

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"the candidate with email {self.email}"]


class Interviewer(Entity, id="INT-###"):
    name: str = field(unique=True)
    team: Team

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}"]


class Application(Entity, id="APP-######", owner="recruiter"):
    recruiter: Recruiter
    candidate: Candidate
    job: Job
    source: Source
    received: date
    score: int | None = None
    stage: Stage = field(default="new", final=["rejected"])
    rejection_reason: Reason | None = None
    interviews: list[Interview] = back("application")
    offers: list[Offer] = back("application")
    comments: list[Comment] = back("application")

    def valid(self) -> bool:
        return (self.stage == "rejected") == (self.rejection_reason is not None)

    def mentions(self) -> list[str | Mention]:
        return [f"the application I handle from {self.candidate}", f"my application for {self.job}", f"application {self.id}"]


class Interview(Entity, id="IV-#####", owner="application.recruiter"):
    application: Application
    interviewer: Interviewer
    start: datetime
    status: Literal["scheduled", "passed", "failed", "cancelled"] = field(default="scheduled", final=["cancelled"])

    def mentions(self) -> list[str | Mention]:
        return [f"the interview for {self.application}"]


class Offer(Entity, id="OF-#####", owner="application.recruiter"):
    application: Application
    salary: Money
    start: date


class Comment(Entity, id="CM-######", owner="application.recruiter"):
    application: Application
    text: Note


SERVICE = Service(name="recruiting", now=datetime(2026, 6, 9, 9), user=Recruiter, signed_in=True)

OWN = Rule("Change only the applications that the signed-in recruiter handles, and their interviews.")
FREEZE = Rule("A frozen job takes no new applications and no offers.")
MARK = Rule(f"Schedule interviews only for applications with a screening score of {PASS_MARK} or more.")
PANEL = Rule("An interviewer must belong to the job's team.")
HOURS = Rule("Interviews are scheduled for future times on Monday to Friday only.")
NOTICE = Rule("An interview can be cancelled until 24 hours before it starts.")
PROVEN = Rule("An offer needs a passed interview and a candidate with the right to work.")
BAND = Rule("Only a lead recruiter may offer more than the job's maximum salary.")
OFFERED = Rule("Never reject an application that has an offer out.")
AWAY = Rule("Do not reassign an application to a recruiter who is away.")


def at_stage(r: Recruiter, stages: list[str]) -> list[Application]:
    return [a for a in r.applications if a.stage in stages]


def booked(r: Recruiter) -> list[Interview]:
    return [i for a in r.applications for i in a.interviews if i.status == "scheduled"]


def slot(days: int, hour: int) -> datetime:
    return now().replace(hour=hour) + timedelta(days=days)


@tool(pages="cursor")
def search_applications(
    recruiter: Recruiter | None = None,
    candidate: Candidate | None = None,
    job: Job | None = None,
    stage: Stage | None = None,
    source: Source | None = None,
    min_score: int | None = None,
    cursor: str | None = None,
) -> dict[str, Any]:
    """Search applications, 25 at a time. All filters are optional.

    Args:
        cursor: The next_cursor of the previous result.
    """
    rows = Application.all() if recruiter is None else recruiter.applications
    hits = [
        a for a in rows
        if (candidate is None or a.candidate == candidate)
        and (job is None or a.job == job)
        and (stage is None or a.stage == stage)
        and (source is None or a.source == source)
        and (min_score is None or (a.score is not None and a.score >= min_score))
    ]
    begin = 0
    if cursor is not None:
        ids = [a.id for a in hits]
        require(cursor in ids, "Unknown cursor.")
        begin = ids.index(cursor) + 1
    page = hits[begin : begin + PAGE]
    return {"applications": page, "next_cursor": page[-1].id if begin + PAGE < len(hits) else None}


@tool
def get_application(application: Application) -> dict[str, Any]:
    """Show an application with its candidate, interviews, offers and comments."""
    a = application
    return {"application": a, "candidate": a.candidate, "interviews": a.interviews, "offers": a.offers, "comments": a.comments}


@tool
def get_recruiter(recruiter: Recruiter) -> Recruiter:
    """Show a recruiter."""
    return recruiter


@tool
def find_recruiters(name: str) -> list[Recruiter]:
    """Find a recruiter by full name."""
    return Recruiter.where(name=name)


@tool
def find_candidates(query: str) -> list[Candidate]:
    """Find a candidate by full name or email address."""
    return Candidate.where(name=query) + Candidate.where(email=query)


@tool
def list_jobs() -> list[Job]:
    """List all jobs."""
    return Job.all()


@tool
def list_interviewers() -> list[Interviewer]:
    """List the trained interviewers."""
    return Interviewer.all()


@tool
def list_interviews(recruiter: Recruiter) -> list[Interview]:
    """List the interviews of a recruiter's applications."""
    return [i for a in recruiter.applications for i in a.interviews]


@tool
def create_application(candidate: Candidate, job: Job, source: Source) -> Application:
    """Put a candidate forward for a job, handled by the signed-in recruiter."""
    require(all(a.job != job for a in candidate.applications), "The candidate has already applied.")
    FREEZE.check(not job.frozen)
    return Application(recruiter=caller(), candidate=candidate, job=job, source=source, received=now().date())


@tool
def record_screening(application: Application, score: int) -> Application:
    """Record a new application's screening score, from 0 to 100."""
    OWN.check(application.recruiter == caller())
    require(0 <= score <= 100, "Scores run from 0 to 100.")
    require(application.stage == "new", "The application is past screening.")
    application.score = score
    application.stage = "screened"
    return application


@tool
def schedule_interview(application: Application, interviewer: Interviewer, start: datetime) -> Interview:
    """Schedule an interview."""
    OWN.check(application.recruiter == caller())
    require(application.stage not in ["offered", "rejected"], "The application has been decided.")
    MARK.check(application.score is not None and application.score >= PASS_MARK)
    PANEL.check(interviewer.team == application.job.team)
    HOURS.check(start > now() and start.weekday() < 5)
    application.stage = "interviewing"
    return Interview(application=application, interviewer=interviewer, start=start)


@tool
def cancel_interview(interview: Interview) -> Interview:
    """Cancel a scheduled interview."""
    OWN.check(interview.application.recruiter == caller())
    require(interview.status == "scheduled", "The interview is not scheduled.")
    NOTICE.check(interview.start - now() >= timedelta(hours=24))
    interview.status = "cancelled"
    return interview


@tool
def record_outcome(interview: Interview, outcome: Literal["passed", "failed"]) -> Interview:
    """Record how an interview went."""
    OWN.check(interview.application.recruiter == caller())
    require(interview.status == "scheduled" and interview.start < now(), "The interview awaits no outcome.")
    interview.status = outcome
    return interview


@tool
def make_offer(application: Application, salary: Money, start: date) -> Offer:
    """Send an offer for an application at the interviewing stage."""
    OWN.check(application.recruiter == caller())
    require(application.stage == "interviewing", "The application is not at the interviewing stage.")
    require(salary > 0, "The salary must be positive.")
    FREEZE.check(not application.job.frozen)
    PROVEN.check(any(i.status == "passed" for i in application.interviews) and application.candidate.right_to_work)
    BAND.check(salary <= application.job.salary_max or caller().level == "lead")
    application.stage = "offered"
    return Offer(application=application, salary=salary, start=start)


@tool
def reject_application(application: Application, reason: Reason) -> Application:
    """Reject an application."""
    OWN.check(application.recruiter == caller())
    require(application.stage != "rejected", "Already rejected.")
    OFFERED.check(application.stage != "offered")
    application.stage = "rejected"
    application.rejection_reason = reason
    return application


@tool
def reassign(application: Application, recruiter: Recruiter) -> Application:
    """Give an application to another recruiter."""
    OWN.check(application.recruiter == caller())
    AWAY.check(not recruiter.away)
    application.recruiter = recruiter
    return application


@tool
def add_comment(application: Application, text: Note) -> Comment:
    """Add a comment to an application."""
    OWN.check(application.recruiter == caller())
    return Comment(application=application, text=text)


@request
def put_forward(user: Recruiter) -> None:
    c = choose(Candidate.all())
    job = choose(Job.all())
    source = choose(Source)
    say(f"Put {c} forward for {job}, source {source}.", f"Create an application by {c} for {job}; the source is {source}.", f"Add {c} to {job} (source: {source}).")
    create_application(c, job, source)


@request
def screen(user: Recruiter) -> None:
    a = choose(at_stage(user, ["new"]) if chance(85) else Application.where(stage="new"))
    score = choose(range(30, 99))
    say(f"Record a screening score of {score} on {a}.", f"I screened {a}: {score} points.", f"Give {a} a score of {score}.")
    record_screening(a, score)


@request
def schedule(user: Recruiter) -> None:
    a = choose(at_stage(user, ["screened"]))
    who = choose(Interviewer.where(team=a.job.team) if chance(80) else Interviewer.all())
    start = slot(choose(range(1, 11)), choose(range(9, 17)))
    say(f"Schedule an interview with {who} on {start} for {a}.", f"Book {who} for {start} to interview for {a}.", f"For {a}, set up an interview on {start} with {who}.")
    schedule_interview(a, who, start)


@request
def call_off(user: Recruiter) -> None:
    i = choose([x for x in booked(user) if x.start > now()])
    say(f"Cancel {i}.", f"Please call off {i}.", f"Take {i} out of the calendar.")
    cancel_interview(i)


@request
def debrief(user: Recruiter) -> None:
    i = choose([x for x in booked(user) if x.start < now()])
    outcome: Literal["passed", "failed"] = choose(["passed", "failed"])
    say(f"Mark {i} as {outcome}.", f"Record {outcome} on {i}.", f"The outcome of {i} is: {outcome}.")
    record_outcome(i, outcome)


@request
def offer(user: Recruiter) -> None:
    a = choose(at_stage(user, ["interviewing"]))
    salary: Money = a.job.salary_max + choose([-8000, -5000, -2000, 3000])
    start = now().date() + timedelta(days=choose(range(20, 70)))
    say(f"Make an offer of {salary} on {a}, starting {start}.", f"For {a}, offer {salary} with a start on {start}.", f"Send an offer for {a}: {salary}, first day {start}.")
    make_offer(a, salary, start)


@request
def reject(user: Recruiter) -> None:
    a = choose(at_stage(user, ["new", "screened", "offered"]))
    reason = choose(Reason)
    say(f"Reject {a} for {reason}.", f"Turn down {a}; the reason is {reason}.", f"Close {a} as rejected ({reason}).")
    reject_application(a, reason)


@request(alone=True)
def reject_weak(user: Recruiter) -> None:
    bar = choose([60, 70, 75])
    say(
        f"Reject all my applications at the screened stage that scored under {bar}, for skills gap.",
        f"Among my applications at the screened stage, turn down those below {bar}. Reason: skills gap.",
        f"Any application of mine at the screened stage with less than {bar} points should be rejected for skills gap.",
    )
    for a in sorted(at_stage(user, ["screened"]), key=lambda x: x.id):
        if a.score is not None and a.score < bar:
            reject_application(a, "skills gap")


@request(alone=True)
def pass_on(user: Recruiter) -> None:
    a = choose(at_stage(user, ["new", "screened"]))
    first = choose([r for r in Recruiter.all() if r != user])
    second = choose([r for r in Recruiter.all() if r != user and r != first])
    say(f"Reassign {a} to {first}, or failing that to {second}.", f"Give {a} to {first}; if you can't, to {second}.", f"Have {first} take {a}. If that's not allowed, {second}.")
    if not attempt(reassign, a, first):
        reassign(a, second)


@request
def comment(user: Recruiter) -> None:
    a = choose(user.applications)
    text = choose(["Prefers remote work", "Three months of notice", "Call after five"])
    say(f'Comment "{text}" on {a}.', f'Add the note "{text}" to {a}.', f'On {a}, write "{text}".')
    add_comment(a, text)


@request
def pipeline_count(user: Recruiter) -> int:
    """The number of applications that match."""
    job = choose(Job.all())
    stage = choose(Stage)
    say(f"Across all recruiters, how many applications for {job} are at the {stage} stage?", f"Count everyone's applications at stage {stage} for {job}.", f"Company-wide, how many applications has {job} at the {stage} stage?")
    return len(search_applications(job=job, stage=stage)["applications"])


@request
def strong_count(user: Recruiter) -> int:
    """The number of applications from the source with at least that score."""
    source = choose(Source)
    bar = choose([70, 80, 90])
    say(f"Company-wide, how many {source} applications scored {bar} or more?", f"Count all recruiters' applications with source {source} and a score of at least {bar}.", f"In the whole system, how many applications from the source {source} have {bar} points or more?")
    result = search_applications(source=source, min_score=bar)
    total = len(result["applications"])
    while result["next_cursor"] is not None:
        result = search_applications(source=source, min_score=bar, cursor=result["next_cursor"])
        total += len(result["applications"])
    return total


@request
def salary_ceiling(user: Recruiter) -> Money:
    """The maximum salary of the job applied for."""
    c = choose(user.applications).candidate
    assume(len(c.applications) == 1)
    say(f"What is the top salary of the job that {c} applied for?", f"How high does the band go for the job {c} is after?", f"Tell me the maximum salary for the role {c} applied to.")
    return max(a.job.salary_max for a in c.applications)


@world
def populate(scale: int) -> None:
    for team in ["Engineering", "Sales", "Finance", "Support"]:
        for i, role in enumerate(["Trainee", "Analyst", "Specialist", "Manager", "Director"]):
            Job(title=f"{team} {role}", team=team, salary_max=Decimal(45000 + 15000 * i + 1000 * choose(range(9))), frozen=chance(15))
        for _ in range(3):
            Interviewer(name=fake.unique.name(), team=team)
    for _ in range(60 * scale):
        r = Recruiter(name=fake.unique.name(), level=choose(["associate", "associate", "lead"]), away=chance(20))
        for job in some(Job.all(), 7, 9):
            c = Candidate(name=fake.unique.name(), email=fake.unique.email(), right_to_work=chance(88))
            stage = choose(["new", "new", "screened", "screened", "interviewing", "interviewing", "interviewing", "offered", "rejected"])
            a = Application(
                recruiter=r, candidate=c, job=job, source=choose(Source), stage=stage,
                received=now().date() - timedelta(days=choose(range(10, 60))),
                rejection_reason=choose(Reason) if stage == "rejected" else None,
            )
            if stage != "new":
                a.score = choose(range(45 if stage in ["screened", "rejected"] else 60, 99))
            if stage in ["interviewing", "offered"]:
                who = choose(Interviewer.where(team=job.team))
                if stage == "offered" or chance(50):
                    Interview(application=a, interviewer=who, start=slot(-choose([4, 5, 6, 7]), 11), status="passed")
                else:
                    Interview(application=a, interviewer=who, start=slot(choose([-4, -1, 0, 2, 3, 6]), choose(range(10, 17))))
            if stage == "offered":
                Offer(application=a, salary=job.salary_max - 4000, start=now().date() + timedelta(days=34))
            if chance(10):
                Comment(application=a, text="Left a voicemail.")
