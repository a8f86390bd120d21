import pytest

from tests.browser.player import PATIENCE_MS, SOLO, Player, triplet
from tests.browser.relay import Relay
from tests.live import Served
from twotruths.corpus.importing import import_corpus


@pytest.fixture
def visit(browser):
    """Follow a link in a browser of its own. No page may throw or break the content policy."""
    players = []

    def follow(served, link="/", *, through=None, script=None, **options):
        context = browser.new_context(
            permissions=["clipboard-read", "clipboard-write"], reduced_motion="reduce", **options
        )
        context.set_default_timeout(PATIENCE_MS)
        if script:
            context.add_init_script(script)
        players.append(Player(context, served, (through or served).url + link))
        return players[-1]

    yield follow
    for player in players:
        player.context.close()
    assert [error for player in players for error in player.errors] == []


@pytest.fixture(scope="module")
def solo(tmp_path_factory):
    """A solo study that a module's tests share, each with players of its own."""
    served = Served(tmp_path_factory.mktemp("solo") / "study", SOLO)
    yield served
    served.kill()
    assert "Traceback" not in served.log.read_text()


@pytest.fixture
def network():
    """Return a new `Relay` to a server."""
    relays = []

    def to(served):
        relays.append(Relay(served.port))
        return relays[-1]

    yield to
    for relay in relays:
        relay.close()


@pytest.fixture
def crowd_corpus(tmp_path):
    """Four synthetic triplets. Each lie is about a whale."""

    rows = [
        f"{story},{int('whale' in story)},{name},{name}-1,Days"
        for name in ("Ann", "Bo", "Cy", "Di")
        for story in triplet(name)
    ]
    table = tmp_path / "stories.csv"
    table.write_text("\n".join(["story,lie,who,set,about", *rows]))
    columns = {"text": "story", "label": "lie", "author": "who", "triplet": "set", "topic": "about"}
    import_corpus(table, tmp_path / "to-judge", lie="1", **columns)
    return str(tmp_path / "to-judge")
