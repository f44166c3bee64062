import random

import polars as pl
import pytest

from benchmarks import noise as measured
from canen_db import CanenError
from tests.making import QUICK, json_lines, one, write

CHAT = ["haha", "lol", "okay", "later", "dinner", "sleep", "yeah", "home"]


def messages(n, seed=0):
    rng = random.Random(seed)
    return [", ".join(rng.choices(CHAT, k=rng.randint(3, 7))) for _ in range(n)]


def test_the_model_marks_chat_among_tweets_that_come_later(topics, tmp_path, capsys):
    topics.train("without_noise", region="East", **QUICK)
    found = topics.learn_noise(write(tmp_path, "sms.txt", "\n".join(messages(300))))
    assert all(words[0] in CHAT for words in found.filter("is_chat")["top_words"])
    assert not one(topics, "select is_current from models")
    topics.ingest(pl.DataFrame({"text": [*messages(20, seed=1), "unheard words"]}), region="Chat")
    marked = topics.sql(
        "select region, noisy, count(*) from noise_marks where is_noise group by all"
    )
    assert marked.rows() == [("Chat", ["chit_chat"], 20)]
    capsys.readouterr()
    assert len(topics.select("without_noise").pl()) == 901
    assert "chit-chat" not in capsys.readouterr().err


def test_each_way_of_saving_messages_gives_the_same_model(topics, tmp_path):
    texts = messages(80)
    xml = "".join(f"<message><text>{t} &lt;#&gt;</text><source/></message>" for t in texts)
    files = {
        "a.txt": "\n".join(texts),
        "b.txt": "\r\n\r\n".join(reversed(texts)),
        "a.csv": "id;Message\n" + "".join(f"{n};{text}\n" for n, text in enumerate(texts)),
        "c.txt": "sender\ttext\n" + "".join(f"ann\t{text}\n" for text in texts),
        "a.jsonl": json_lines({"body": text} for text in texts),
        "a.xml": f'<?xml version="1.0"?><smsCorpus>{xml}</smsCorpus>',
    }
    models = set()
    for name, content in files.items():
        topics.learn_noise(write(tmp_path, name, content))
        models.add(topics.sql("from chat_words order by word").write_csv())
    assert len(models) == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("hi\n" * 99, "50 different messages"),
        ("1/2/20, 9:00 - Ann: hi\n" * 99, "a chat's log"),
        ("<?xml version='1.0'?><a><message>", "cut off"),
    ],
)
def test_too_few_or_damaged_messages_are_refused(topics, tmp_path, content, message):
    with pytest.raises(CanenError, match=message):
        topics.learn_noise(write(tmp_path, "sms", content))


def test_real_spam_and_chat_are_marked_and_congress_is_not(corpus, real_data, monkeypatch):
    monkeypatch.setattr("canen_db.filters.noise.chat.MAX_TEXTS", 8000)
    corpus.ingest(pl.read_parquet(real_data / "tweets/congress.parquet").gather_every(30))
    nus = measured.nus_messages(real_data)
    corpus.learn_noise(nus.remove("is_held_out"))
    corpus.ingest(measured.labelled(real_data, nus))
    shares = {kind: share for kind, (_, share) in measured.marked(corpus).items()}
    assert shares.pop("Congress") < 0.1
    assert len(shares) == 3
    assert min(shares.values()) >= 0.5
