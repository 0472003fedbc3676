"""`farkle dice`: the dice that a loadout can name."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from farkle.rulebook.rules import GAME_TITLES, Rules
from farkle.rulebook.shapes import FACES
from farkle.storage.catalogue import Listed, catalogue, game_of, own_dice_file
from farkle.text import percent, printable
from tui.console.output import Output, grid, heading
from tui.console.theme import Look


def report(out: Output, rules: Rules) -> None:
    dice, game = catalogue(rules), game_of(rules)
    listed = [
        {
            "name": each.die.name,
            "weights": each.die.written,
            "disputed": bool(each.disputed),
            "note": each.disputed,
            "own": each.own,
        }
        for each in dice
    ]
    out.answer({"catalogue": game, "dice": listed}, lambda: Group(*_draw(dice, game, out.look)))


def _draw(dice: list[Listed], game: str, look: Look) -> Iterator[RenderableType]:
    (other,) = GAME_TITLES.keys() - {game}
    yield heading(f"The dice of {GAME_TITLES[game]}, and each face's chance in percent")
    table = grid(look, "Die", *(f">{face}" for face in FACES), ">Joker")
    for each in dice:
        mark = " (yours)" if each.own else " *" if each.disputed else ""
        chances = [percent(chance, 1).rstrip("%") if chance else "-" for chance in each.die.chances]
        table.add_row(Text.assemble(each.die.name, (mark, "warning")), *chances)
    yield table
    if disputed := [each for each in dice if each.disputed]:
        yield Text("\n* Players report different chances:", "warning")
        yield from (Text(f"  {each.die.name}: {each.disputed}") for each in disputed)
    yield Text(
        "\nThese chances were published by players.\nPlay with some:   farkle play --rules "
        f'{game} --loadout "lucky x2, odd"\nRemember yours:   farkle config loadout "lucky x2, '
        f"odd\"\nThe other game's: farkle dice --rules {other}\nCorrect or add a die with a line "
        'like "Lucky die" = "6:1:2:3:4:6" in ' + printable(str(own_dice_file())),
        "faint",
    )
