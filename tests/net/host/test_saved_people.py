from net.host.roster import Person
from net.wire.protocol import SavedPerson


def test_what_is_saved_of_a_person_leaves_out_what_holds_only_for_now():
    ann = Person("Ann", badge="eye", voted=True)
    assert type(ann.saved) is SavedPerson and ann.saved == SavedPerson("Ann", badge="eye")


def test_two_people_who_are_alike_are_still_two():
    assert len({Person("Ann"), Person("Ann")}) == 2
