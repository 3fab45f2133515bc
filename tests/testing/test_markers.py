"""Every way of choosing a scenario in pytest runs that scenario, or says why it cannot."""

HONOURED = """
import unittest, pytest

pytestmark = pytest.mark.mockagent("bearer")

@pytest.mark.mockagent("full")
class Case(unittest.TestCase):
    @pytest.fixture(autouse=True)
    def agent(self, mock_agent):
        self.name = mock_agent.scenario["name"]

    def test_it(self):
        assert self.name == "full"

@pytest.mark.parametrize("name", ["bearer", pytest.param("full", marks=pytest.mark.mockagent("full"))])
def test_param(mock_agent, name):
    assert mock_agent.scenario["name"] == name

@pytest.mark.mockagent("full")
def test_asked_for_later(request):
    assert request.getfixturevalue("mock_agent").scenario["name"] == "full"

@pytest.mark.mockagent(scenario="full")
def test_by_keyword(mock_agent):
    assert mock_agent.scenario["name"] == "full"

@pytest.mark.mockagent(seed=1)
def test_only_options(mock_agent):
    assert mock_agent.scenario["name"] == "bearer"

@pytest.mark.mockagent("full")
@pytest.mark.mockagent("push-only")
def test_stacked(mock_agent):
    assert mock_agent.scenario["name"] in ("full", "push-only")

def test_factory(mock_agent_factory):
    with pytest.warns(UserWarning, match="starts emissar"):
        mock_agent_factory()
"""
REFUSED = """
import pytest

@pytest.mark.mockagent("full", "bearer")
def test_two(request):
    request.getfixturevalue("mock_agent")

@pytest.mark.mockagent_matrix
def test_matrix(request):
    request.getfixturevalue("mock_agent")

def test_check(request):
    request.getfixturevalue("check_client")
"""


def test_a_marker_counts_wherever_it_stands(pytester):
    pytester.makepyfile(HONOURED)
    pytester.runpytest().assert_outcomes(passed=9)


def test_several_scenarios_are_refused_where_pytest_cannot_repeat_the_test(pytester):
    pytester.makepyfile(REFUSED)
    result = pytester.runpytest()
    result.assert_outcomes(failed=3)
    result.stdout.fnmatch_lines(["*ask for 2 scenarios*", "*ask for 8 scenarios*", "*check_client needs one test*"])


def test_what_a_dict_extends_is_looked_for_beside_the_test(pytester):
    folder = pytester.mkdir("deeper")
    (folder / "partner.yaml").write_text("card: {name: Partner}")
    (folder / "test_beside.py").write_text(
        "def test_it(mock_agent_factory):\n"
        "    assert mock_agent_factory({'extends': './partner.yaml'}).scenario['card']['name'] == 'Partner'"
    )
    pytester.runpytest().assert_outcomes(passed=1)
