import asyncio
import json
import sys

from mcp import Client, StdioServerParameters

from tests.fusion.packs import member_of


def test_each_service_has_a_server_with_its_own_tools(fused, fused_dir, tmp_path):
    task, tools = fused.tasks[0], [tool["function"]["name"] for tool in fused.start().tools]
    assert (fused_dir / "service" / "garage_server.py").exists()
    arguments = [fused_dir / "service" / "club_server.py", "--db", tmp_path / "state.sqlite"]
    server = StdioServerParameters(
        command=sys.executable,
        args=["-B", *map(str, arguments), "--user", task.user],
        env={"FASTMCP_CHECK_FOR_UPDATES": "off"},
    )

    async def talk():
        async with Client(server) as client:
            listed = await client.list_tools()
            member = {"member_id": member_of(fused_dir, task)}
            car = json.loads((await client.call_tool("club__list_cars", member)).content[0].text)[0]
            paid = await client.call_tool("club__refund", {"car_id": car["id"], "amount": 5})
            foreign = await client.call_tool("garage__find_driver", {"email": "a@example.com"})
            return [tool.name for tool in listed.tools], paid, foreign

    names, paid, foreign = asyncio.run(talk())
    assert names == [name for name in tools if name.startswith("club__")]
    assert paid.structured_content["refunded"] == 5
    assert foreign.is_error
