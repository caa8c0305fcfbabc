"""The files and models that the manual's examples name. The demo's Spanish stands in for other languages."""

import shutil

from conftest import ROOT

from phrasebeam import export_moses, train
from phrasebeam.files import block_of, lines_of, open_output, read_block
from phrasebeam.text.tokenize import Tokenizer
from phrasebeam.training.lm.train import train_arpa

PAIRS, HELD_OUT = 400, 12
CORPORA = ["train", "corpus", "own", "talks", "web", "parliament", "europarl", "news", "more"]
SLF = ["N=2 L=2", "I=0 t=0", "I=1 t=0.4", "J=0 S=0 E=1 W=casa a=-1", "J=1 S=0 E=1 W=cosa a=-2"]


def make_files(folder):
    for name, lines in _texts().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with open_output(folder / name) as file:
            file.write(block_of(lines))
    for name, text in [("talks.arpa", "talks.tok.fr"), ("parliament.arpa.gz", "parliament.tok.fr")]:
        train_arpa([folder / text], folder / name)
    train_arpa([folder / "news.tok.en"], folder / "large.arpa")


def make_models(folder):
    """Returns their names. The Moses model's files lie loose in the folder."""
    for source, target in ("fr", "en"), ("en", "fr"), ("es", "en"):
        corpus, dev = ([folder / f"{part}.{lang}" for lang in (source, target)] for part in ("train", "dev"))
        train(folder / f"{source}-{target}", corpus, dev, source_lang=source, target_lang=target, threads=1)
    for name in "medical", "general":
        shutil.copytree(folder / "fr-en", folder / name)
    export_moses(folder / "fr-en", folder / "moses")
    for path in (folder / "moses").iterdir():
        path.rename(folder / path.name)
    (folder / "moses").rmdir()
    (folder / "phrasebeam-text.toml").unlink()
    (folder / "truecase-model").rename(folder / "truecase-model.fr")
    return {"fr-en", "en-fr", "es-en", "medical", "general"}


def _texts():
    texts = {}
    for lang, demo_lang in ("fr", "es"), ("es", "es"), ("en", "en"):
        whole, dev, test = (_demo(f"{part}.{demo_lang}") for part in ("train", "dev", "test"))
        parts = {name: whole[100 * at : 100 * at + PAIRS] for at, name in enumerate(CORPORA)}
        parts |= {"dev": dev[:HELD_OUT], "test": test[:HELD_OUT], "huge": test}
        tokenize = Tokenizer(lang)
        for name, lines in parts.items():
            tokens = lines_of(tokenize(block_of(lines)))
            for suffix in "", ".gz", ".xz":
                texts |= {f"{name}.{lang}{suffix}": lines, f"{name}.tok.{lang}{suffix}": tokens}
        texts[f"tagged.{lang}"] = list(map(_tagged, texts[f"train.tok.{lang}"]))
    copies = {
        "second-reference.en": "dev.en",
        "french/letter.fr": "test.fr",
        "news.2008.fr": "news.fr",
        "news.2009.fr": "more.fr",
    }
    copies |= dict.fromkeys(["output.en", "new.en", "reference.en", "ref0.en", "ref1.en"], "test.en")
    for lang in "en", "fr":
        copies |= {
            f"corpora/ted-en-fr/{name}": name for name in (f"train.{lang}.xz", f"dev.{lang}", f"test.{lang}")
        }
        copies |= {
            f"corpora/europarl-fr-en/train.{lang}.xz": f"europarl.{lang}",
            f"corpora/europarl-fr-en/more.{lang}.xz": f"more.{lang}",
        }
    texts |= {name: texts[original] for name, original in copies.items()}
    for part in "train", "dev":
        words = sorted(set(" ".join(texts[f"{part}.tok.en"]).split()))
        texts |= {f"{part}.new": words, f"{part}.old": [word.replace("i", "y") for word in words]}
    for name, part in ("fisher", "test"), ("test", "test"), ("dev", "dev"):
        texts[f"{name}.plf.xz"] = list(map(_lattice, texts[f"{part}.tok.es"]))
    texts |= dict.fromkeys(["talk/1.slf.gz", "talk/2.slf.gz", "one.slf", "a.slf", "b.slf"], SLF)
    texts |= dict.fromkeys(["talk.txt", "said.txt"], ("casa", "cosa"))
    return texts | {
        "baseline.en": [line.lower() for line in texts["test.en"]],
        "heard.en": ["my brother has twenty books", "where is the library"],
        "terms.tsv": ["casa\thome"],
        "words.gz": ["zanahoria ||| carrot ||| 0.5 0.5 0.5 0.5"],
    }


def _demo(name):
    return lines_of(read_block(ROOT / "models/demo" / name))


def _tagged(line):
    return " ".join(f"{word}|L{len(word)}" for word in line.split())


def _lattice(line):
    """PLF with log weights."""
    return repr(tuple(((word, -0.1, 1), ("la", -2.4, 1)) for word in line.split()))
