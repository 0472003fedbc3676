"""`Frozen` stands in for a frozen dataclass, so it is held to one."""

import copy
import dataclasses
import pickle

import pytest

from farkle.frozen import Frozen


class Ours(Frozen):
    seat: int
    dice: tuple = ()


class Kin(Ours):
    pass


@dataclasses.dataclass(frozen=True)
class Theirs:
    seat: int
    dice: tuple = ()


@pytest.mark.parametrize("kind", [Ours, Kin, Theirs])
def test_it_is_a_value(kind):
    one = kind(1, (5,))
    assert one == kind(dice=(5,), seat=1) != kind(1)
    assert hash(one) == hash(Theirs(1, (5,)))
    assert repr(one) == f"{kind.__name__}(seat=1, dice=(5,))"
    assert dataclasses.replace(one, seat=2) == kind(2, (5,))
    assert pickle.loads(pickle.dumps(one)) == copy.deepcopy(one) == one
    assert kind.__match_args__ == ("seat", "dice")


@pytest.mark.parametrize("kind", [Ours, Theirs])
@pytest.mark.parametrize("name", ["seat", "dice", "other"])
def test_it_cannot_be_changed(kind, name):
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(kind(1), name, 2)
    with pytest.raises(dataclasses.FrozenInstanceError):
        delattr(kind(1), name)


def test_two_kinds_with_the_same_fields_differ():
    assert Ours(1) != Kin(1)


def test_one_that_is_made_by_keywords_checks_them():
    class Named(Frozen, kw_only=True):
        seat: int
        dice: tuple = ()
        notes: dict = dataclasses.field(default_factory=dict)

    one = Named(seat=1)
    assert one == Named(notes={}, seat=1, dice=()) != dataclasses.replace(one, seat=2)
    assert one.notes is not Named(seat=1).notes
    for wrong in ({}, {"seat": 1, "other": 2}):
        with pytest.raises(TypeError, match=r"seat|other"):
            Named(**wrong)
