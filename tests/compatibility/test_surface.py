import json
from pathlib import Path

import pytest
from compatibility.surface import describe_surface, find_breaks


def test_the_recorded_public_surface_is_intact():
    recorded = json.loads(Path(__file__).with_name("surface.json").read_text())
    assert list(find_breaks(recorded, describe_surface())) == []


@pytest.mark.parametrize(
    ("recorded", "current", "expected"),
    [
        ({"a": [1]}, {"a": [1, 2], "b": 3}, []),
        ({"a": {"b": 1}}, {"a": {}}, ["/a/b is gone"]),
        ({"fields": ["x", "y"]}, {"fields": ["x", "z", "y"]}, ["/fields/1 was 'y' and is 'z'"]),
        ({"required": ["x"]}, {"required": ["x", "y"]}, ["/required was ['x'] and is ['x', 'y']"]),
    ],
)
def test_additions_pass_and_other_changes_are_reported(recorded, current, expected):
    assert list(find_breaks(recorded, current)) == expected
