from msgspec.structs import asdict

from net.host.roster import Person
from net.wire.protocol import SavedPerson


def test_a_person_and_their_saved_form_have_the_same_fields_and_defaults():
    assert Person("Ann").saved == SavedPerson("Ann")
    assert Person(**asdict(SavedPerson("Ann"))).saved == SavedPerson("Ann")
