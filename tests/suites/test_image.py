"""The container image, built from the Dockerfile and met by the official client."""

import shutil

import pytest

from mockagent import MockAgent
from tests.peers import check_first_run
from tests.suites import engines


@pytest.fixture
def engine(tmp_path):
    yield engines.choose(tmp_path)
    shutil.rmtree(tmp_path, ignore_errors=True)


@pytest.mark.timeout(1800)
async def test_the_image(engine, tmp_path):
    config = engine.build()
    assert config["Entrypoint"] == ["mockagent"]
    assert config["Cmd"] == ["serve"]
    assert {"MOCKAGENT_HOST=0.0.0.0", "MOCKAGENT_PORT=9999", "MOCKAGENT_WEBHOOK_HOSTS=private"} <= set(config["Env"])
    folder = tmp_path / "mounted"
    folder.mkdir(mode=0o755)
    (folder / "mine.yaml").write_text("card: {name: Mounted}")
    with engine.serve(folder) as url:
        await check_first_run(url)
        assert engine.run("id", "-u") == "10001"
        assert engine.run(*config["Healthcheck"]["Test"][1:]) == ""
        for needs_an_extra in ("grpc", "signed-card"):
            with MockAgent.connect(url, needs_an_extra) as agent:
                assert agent.card["name"] == needs_an_extra
        with MockAgent.connect(url, "mine") as agent:
            assert agent.card["name"] == "Mounted"
