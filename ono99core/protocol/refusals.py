"""A refusal as an error response, with its message in the client's language."""

from ..common import OnoError
from ..common.languages import ENGLISH, Language, Translator
from ..engine import IllegalMove, describe
from ..rules import RulesError
from .errors import ILLEGAL_MOVE, REFUSED, RpcError


def refusal(error: OnoError, language: Language) -> RpcError:
    data: dict[str, object] = {"code": error.code, "params": error.params}
    if isinstance(error, RulesError):
        data["problems"] = [problem.to_dict() for problem in error.problems]
    try:
        message = _message(error, language)
    except OnoError as fault_in_catalogue:
        return refusal(fault_in_catalogue, None)
    if message != str(error):
        data["english"] = str(error)
    return RpcError(ILLEGAL_MOVE if isinstance(error, IllegalMove) else REFUSED, message, data)


def _message(error: OnoError, language: Language) -> str:
    if isinstance(error, IllegalMove):
        return describe(error, language=language)
    # The error's own words say more, so they stand unless there is a translation.
    summary = _summary(error, Translator(language))
    return str(error) if summary == _summary(error, ENGLISH) else summary


def _summary(error: OnoError, words: Translator) -> str:
    facts = error.params
    match error.code:
        case "invalid_ruleset":
            return words.say("The ruleset has a mistake.")
        case "bad_ruleset":
            return words.say("There is no game of that name.")
        case "bad_players" if "least" in facts:
            return words.say("This game needs from {least} to {most} players.", **facts)
        case "bad_players":
            return words.say("This game is not for that number of players.")
        case "bad_seat":
            return words.say("There is no such seat at this table.")
        case "bad_number":
            return words.say("The number must be from {least} to {most}.", **facts)
        case "bad_seed" | "bad_shuffle" | "bad_position":
            return words.say("The game cannot be set up in that way.")
        case "not_a_save" | "damaged_save":
            return words.say("That is not a saved game, or it is damaged.")
        case "newer_format":
            return words.say("That game was saved by a newer release.")
        case "no_game":
            return words.say("No game has been started.")
        case "too_many_games":
            return words.say("Too many games are open.")
        case "bad_bot":
            return words.say("There is no bot of that name.")
    return words.say("The request was refused.")
