"""Reading and checking what makes a request a problem: its forks, its setup, and duties."""

import ast

from envgen.blueprint.effects import Analysis
from envgen.blueprint.model import Blueprint, Duty
from envgen.blueprint.vocabulary import FORKS
from envgen.errors import suggest
from envgen.runtime.syntax import callee, keyword, parameters, walk

RESULT = "result"  # the parameter of a duty that takes what the tool returned
_USAGE = {
    "best": "best(candidates, when=lambda c: ..., least=lambda c: ...), with least= or most= or "
    "neither",
    "faulty": "faulty(rows, when=lambda row: ...)",
    "in_any_order": "in_any_order(lambda: ..., lambda: ...), with one lambda for each need",
}


def read_duty(blueprint: Blueprint, node: ast.FunctionDef, mark: ast.expr) -> None:
    after = keyword(mark, "after") if isinstance(mark, ast.Call) else None
    if not isinstance(mark, ast.Call) or after is None or len(mark.args + mark.keywords) != 2:
        blueprint.error(mark, "Write @duty(RULE, after=some_tool), or give a list of tools.")
        return
    rule = ast.unparse(mark.args[0]) if mark.args else ""
    if rule not in blueprint.rules:
        message = f"A duty takes the rule that states it. {suggest(rule, blueprint.rules)}"
        blueprint.error(mark, message)
        return
    tools = after.elts if isinstance(after, ast.List | ast.Tuple) else [after]
    names = tuple(dict.fromkeys(map(ast.unparse, tools)))
    blueprint.duties[node.name] = Duty(node, rule.lower(), names)


def check_needs(blueprint: Blueprint) -> None:
    analysis = Analysis(blueprint)
    for duty in list(blueprint.duties.values()):
        if fault := _duty_fault(blueprint, analysis, duty):
            blueprint.error(duty.node, fault)
            del blueprint.duties[duty.node.name]  # so that the rest can still run
    for request in blueprint.requests.values():
        setup = blueprint.functions.get(request.setup)
        if request.setup and (not setup or setup.decorator_list or len(parameters(setup)) != 2):
            blueprint.error(
                request.node,
                f"setup= names a plain function: `def {request.setup}(user: "
                f"{blueprint.service.user}, size: int) -> None`.",
            )
            blueprint.refused.add(request.node)
    forks = FORKS & blueprint.imported
    elsewhere = [tool.node for tool in blueprint.tools.values()]
    elsewhere += [
        method for shape in blueprint.shapes.values() for method in shape.methods.values()
    ]
    places = [(node.body, node) for node in elsewhere]
    places += [([*r.draws, *r.wordings], r.node) for r in blueprint.requests.values()]  # type: ignore[list-item]
    for nodes, home in places if forks else ():
        for name in sorted(forks & analysis.of(nodes, home).names):
            blueprint.error(
                home, f"{name} belongs in a request, after say, but {home.name} uses it."
            )
    for function in blueprint.functions.values():
        for node in walk(*function.body):
            name = callee(node) or ""
            if name in forks and isinstance(node, ast.Call) and not _well_formed(name, node):
                blueprint.error(node, f"Write {_USAGE[name]}.")
                blueprint.refused.add(function)


def _well_formed(name: str, call: ast.Call) -> bool:
    options = {option.arg for option in call.keywords}
    if name == "in_any_order":
        return not options and all(isinstance(a, ast.Lambda | ast.Starred) for a in call.args)
    if name == "faulty":
        return len(call.args) == 1 and options == {"when"}
    return len(call.args) == 1 and options - {"when"} in (set(), {"least"}, {"most"})


def _duty_fault(blueprint: Blueprint, analysis: Analysis, duty: Duty) -> str | None:
    name, rule = duty.node.name, duty.rule
    for after in duty.after:
        if (tool := blueprint.tools.get(after)) is None:
            return f"after= takes tools, and {after} is none. {suggest(after, blueprint.tools)}"
        if tool.ends or tool.user or tool.news or not analysis.total(after).writes:
            return f"A duty follows a write of the agent's that goes on, and {after} is not one."
        known = [*tool.parameters, RESULT]
        for arg, _ in parameters(duty.node):
            if arg.arg not in known:
                return (
                    f"{name} takes parameters of {after} by their names, and `{RESULT}` for what "
                    f'it returns. "{arg.arg}" is neither. {suggest(arg.arg, known)}'
                )
    if not analysis.total(name).writes:
        return f"{name} calls no tool that writes, so nothing would show that it was done."
    if any(r.id == rule and (r.figure or r.verifies) for r in blueprint.rules.values()):
        return "A duty needs a rule of its own, with no figure= or verifies=."
    return None
