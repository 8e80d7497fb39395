"""The undocumented comm behaviour that `Player.set_request_handler` depends on."""

from unittest.mock import Mock

import comm
import pytest

from evalkit.player.widget import Player


@pytest.fixture
def shell(monkeypatch):
    shell = Mock()
    monkeypatch.setattr("IPython.get_ipython", lambda: shell)
    return shell


def dispatch_message(player, **data):
    """Deliver `data` to `player` as the kernel does."""
    comm.get_comm_manager().comm_msg(None, None, {"content": {"comm_id": player.model_id, "data": data}, "buffers": []})


def test_default_handler_fires_post_execute(shell):
    """If this fails, `on_msg` can replace the override of `comm.handle_msg`."""
    dispatch_message(Player(), method="custom", content={})
    shell.events.trigger.assert_any_call("post_execute")


def test_request_is_answered_without_firing_events(shell):
    player = Player()
    player.send = Mock()
    player.set_request_handler(lambda request: {"echo": request["value"]})
    dispatch_message(player, method="custom", content={"from": "view", "value": 3})
    player.send.assert_called_once_with({"echo": 3, "to": "view"})
    shell.events.trigger.assert_not_called()


def test_state_updates_still_reach_the_widget():
    player = Player()
    player.set_request_handler(dict)
    dispatch_message(player, method="update", state={"view_state": {"key": 1}})
    assert player.view_state == {"key": 1}
