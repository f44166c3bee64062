"""Parsing filter expressions, such as `length_q50 & cap(250) then sample(0.5) + general`.

    mix          = chain | "general" | chain "+" "general"
    chain        = intersection ("then" intersection)*
    intersection = operand ("&" operand)*
    operand      = name | name "(" arguments ")" | "(" chain ")"

`str()` of a parsed expression is its canonical form, which is stored and can be parsed again.
"""

import re
from dataclasses import dataclass

from canen_db.base.errors import CanenError

_TOKEN = re.compile(r"[A-Za-z_]\w*|-?(?:\d+\.?\d*|\.\d+)(?:[eE]-?\d+)?|'[\w-]+'|:=|\S", re.ASCII)
_NAME = re.compile(r"[a-z_]\w*", re.ASCII)
_VALUE = re.compile(r"-?\.?\d.*|null|'.+'", re.ASCII)
_MAX_TOKENS = 200

# The keyword for the general text (text that is not tweets, such as Wikipedia).
GENERAL = "general"


@dataclass(frozen=True)
class FilterName:
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Call:
    """A call of a parameterised filter, such as `cap(100, seed := 7)`."""

    name: str
    # The SQL of each argument: a number, a code such as 'en', null, or `name := value`.
    arguments: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.name}({', '.join(self.arguments)})"


@dataclass(frozen=True)
class Intersection:
    """`left & right`: the tweets that both sides keep, when each is applied to the same input."""

    left: "Expression"
    right: "Expression"

    def __str__(self) -> str:
        sides = (self.left, self.right)
        return " & ".join(f"({side})" if isinstance(side, Chain) else str(side) for side in sides)


@dataclass(frozen=True)
class Chain:
    """`left then right`: the right side applied to the tweets that the left side keeps."""

    left: "Expression"
    right: "Expression"

    def __str__(self) -> str:
        # `then` is associative, so nested chains need no parentheses.
        return f"{self.left} then {self.right}"


Expression = FilterName | Call | Intersection | Chain


@dataclass(frozen=True)
class Mix:
    """What a model is trained on: the tweets of an expression, the general text, or both."""

    tweets: Expression | None
    has_general: bool = False

    def __str__(self) -> str:
        if self.tweets is None:
            return GENERAL
        return f"{self.tweets} + {GENERAL}" if self.has_general else str(self.tweets)

    @property
    def is_unfiltered(self) -> bool:
        """Whether this is `all_tweets`, `general` or `all_tweets + general`."""
        return self.tweets in (None, FilterName("all_tweets"))

    @property
    def is_random_sample(self) -> bool:
        """Whether this is `all_tweets` or a lone `sample(share)`, without general text."""
        is_sample = isinstance(self.tweets, Call) and self.tweets.name == "sample"
        return (is_sample or self.is_unfiltered) and not self.has_general


def parse_mix(text: str) -> Mix:
    """Parse an expression, `general`, or the two joined by `+`."""
    parts = text.split("+")
    tweet_parts = [part for part in parts if part.strip().lower() != GENERAL]
    if len(parts) > 2 or len(tweet_parts) > 1:
        raise CanenError(
            f"Could not read the selection '{text}': + adds general text and nothing else, as in "
            f"'length_q50 & cap_100 + {GENERAL}'. To use SQL, first save it with "
            "`canen filter add`."
        )
    return Mix(parse(tweet_parts[0]) if tweet_parts else None, len(tweet_parts) < len(parts))


def parse(text: str) -> Expression:
    parser = _Parser(text)
    expression = parser.chain()
    parser.expect("", "'&' or 'then'")
    return expression


def leaves(expression: Expression) -> list[FilterName | Call]:
    """Return the names and calls in an expression, from left to right."""
    if isinstance(expression, FilterName | Call):
        return [expression]
    return leaves(expression.left) + leaves(expression.right)


def sides(expression: Expression) -> list[Expression]:
    """Return [a, b, c] for `a & b & c`, and [expression] for any other kind of expression."""
    if isinstance(expression, Intersection):
        return sides(expression.left) + sides(expression.right)
    return [expression]


class _Parser:
    """A recursive-descent parser. `_tokens` is a stack, with the next token at its end."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens: list[str] = [token.lower() for token in reversed(_TOKEN.findall(text))]
        if len(self._tokens) > _MAX_TOKENS:
            raise CanenError("That filter expression is too long. Save parts of it as filters.")

    def chain(self) -> Expression:
        expression = self._intersection()
        while self._accept("then"):
            expression = Chain(expression, self._intersection())
        return expression

    def _intersection(self) -> Expression:
        expression = self._operand()
        while self._accept("&"):
            expression = Intersection(expression, self._operand())
        return expression

    def _operand(self) -> Expression:
        if self._accept("("):
            expression = self.chain()
            self.expect(")", "')'")
            return expression
        name = self._take(_NAME, "a filter's name")
        if not self._accept("("):
            return FilterName(name)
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

    def _peek(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _accept(self, token: str) -> bool:
        if found := self._peek() == token:
            del self._tokens[-1:]
        return found

    def expect(self, token: str, expected: str) -> None:
        if not self._accept(token):
            raise self._error(expected)

    def _take(self, pattern: re.Pattern[str], expected: str) -> str:
        if self._peek() == "then" or not pattern.fullmatch(self._peek()):
            raise self._error(expected)
        return self._tokens.pop()

    def _error(self, expected: str) -> CanenError:
        found = f"'{self._peek()}'" if self._tokens else "the end"
        return CanenError(
            f"Could not read the filter expression '{self._text}': expected {expected} and found "
            f"{found}. An example of an expression is 'length_q50 & cap(250) then sample(0.5)'. To "
            "use SQL, first save it with `canen filter add`."
        )
