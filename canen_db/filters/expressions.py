"""The language that composes filters: names, general forms, `&`, `then` and parentheses."""

import re
from dataclasses import dataclass

from canen_db.base.errors import CanenError

_TOKEN = re.compile(r"[A-Za-z_]\w*|-?(?:\d+\.?\d*|\.\d+)(?:[eE]-?\d+)?|'[\w-]+'|:=|\S", re.ASCII)
_NAME = re.compile(r"[a-z_]\w*", re.ASCII)
_VALUE = re.compile(r"-?\.?\d.*|null|'.+'", re.ASCII)
_MOST_TOKENS = 200

# What a selection to train on calls the general text.
GENERAL = "general"


@dataclass(frozen=True)
class Named:
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Call:
    """A general form. Each argument is a number, a code such as 'en', null, or `name := value`."""

    name: str
    arguments: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.name}({', '.join(self.arguments)})"


@dataclass(frozen=True)
class Both:
    left: "Expression"
    right: "Expression"

    def __str__(self) -> str:
        sides = (self.left, self.right)
        return " & ".join(f"({side})" if isinstance(side, Then) else str(side) for side in sides)


@dataclass(frozen=True)
class Then:
    left: "Expression"
    right: "Expression"

    def __str__(self) -> str:
        # `then` is associative, so a chain needs no parentheses.
        return f"{self.left} then {self.right}"


Expression = Named | Call | Both | Then


@dataclass(frozen=True)
class Mix:
    """What a model is trained on: the tweets of an expression, the general text, or both."""

    tweets: Expression | None
    has_general: bool = False

    def __str__(self) -> str:
        return " + ".join([str(self.tweets)] * bool(self.tweets) + [GENERAL] * self.has_general)


def parse_mix(text: str) -> Mix:
    """Read an expression, `general`, or the two joined by `+`."""
    parts = text.split("+")
    others = [part for part in parts if part.strip().lower() != GENERAL]
    if len(parts) > 2 or len(others) > 1:
        raise CanenError(
            f"Could not read the selection '{text}': + adds general text and nothing else, as in "
            f"'length_q50 & cap_100 + {GENERAL}'. Save SQL first, with `canen filter add`."
        )
    return Mix(parse(others[0]) if others else None, len(others) < len(parts))


def parse(text: str) -> Expression:
    parser = _Parser(text)
    expression = parser.sequence()
    parser.expect("", "'&' or 'then'")
    return expression


def leaves(expression: Expression) -> list[Named | Call]:
    if isinstance(expression, Named | Call):
        return [expression]
    return leaves(expression.left) + leaves(expression.right)


def sides(expression: Expression) -> list[Expression]:
    """Return what an intersection intersects, or else the expression alone."""
    if isinstance(expression, Both):
        return sides(expression.left) + sides(expression.right)
    return [expression]


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens: list[str] = [token.lower() for token in reversed(_TOKEN.findall(text))]
        if len(self._tokens) > _MOST_TOKENS:
            raise CanenError("That filter expression is too long. Save parts of it as filters.")

    def sequence(self) -> Expression:
        expression = self._intersection()
        while self._accept("then"):
            expression = Then(expression, self._intersection())
        return expression

    def _intersection(self) -> Expression:
        expression = self._operand()
        while self._accept("&"):
            expression = Both(expression, self._operand())
        return expression

    def _operand(self) -> Expression:
        if self._accept("("):
            expression = self.sequence()
            self.expect(")", "')'")
            return expression
        name = self._take(_NAME, "a filter's name")
        if not self._accept("("):
            return Named(name)
        arguments: list[str] = []
        while not self._accept(")"):
            if arguments:
                self.expect(",", "',' or ')'")
            arguments.append(self._argument())
        return Call(name, tuple(arguments))

    def _argument(self) -> str:
        if self._tokens[-2:-1] in ([":="], ["="]):
            name = self._take(_NAME, "a parameter's name")
            self._tokens.pop()
            return f"{name} := {self._take(_VALUE, 'a number')}"
        return self._take(_VALUE, "a number, or a code in quotes such as 'fr'")

    def _next(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _accept(self, token: str) -> bool:
        if found := self._next() == token:
            del self._tokens[-1:]
        return found

    def expect(self, token: str, wanted: str) -> None:
        if not self._accept(token):
            raise self._error(wanted)

    def _take(self, pattern: re.Pattern[str], wanted: str) -> str:
        if self._next() == "then" or not pattern.fullmatch(self._next()):
            raise self._error(wanted)
        return self._tokens.pop()

    def _error(self, wanted: str) -> CanenError:
        found = f"'{self._next()}'" if self._tokens else "the end"
        return CanenError(
            f"Could not read the filter expression '{self._text}': expected {wanted} and found "
            f"{found}. One is 'length_q50 & cap(250) then sample(0.5)'. To use SQL, first save it "
            "with `canen filter add`."
        )
