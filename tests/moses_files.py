"""A tiny Moses model as text, and a model's contents as plain Python values."""

import numpy as np

from phrasebeam.model.ngram_list import list_ngrams

INI = """\
[input-factors]
0

[mapping]
0 T 0

[distortion-limit]
4

[feature]
UnknownWordPenalty
WordPenalty
PhraseDictionaryMemory name=TM num-features=2 path=phrase-table input-factor=0 output-factor=0 table-limit=7
LexicalReordering num-features=6 type=wbe-msd-bidirectional-fe-allff path=reordering-table
Distortion
KENLM factor=0 order=2 path=lm.arpa

[weight]
UnknownWordPenalty0= 0.5
WordPenalty0= -1
TM= 0.25 0.125
LexicalReordering0= 0.1 0.2 0.3 0.4 0.5 0.6
Distortion0= 0.3
KENLM0= 0.75
"""

PHRASES = """\
l&apos; été ||| summer ||| 0.5 0.25 ||| 1-0 ||| 2 2 1
maison bleue ||| blue house ||| 1 0.125 ||| 0-1 1-0 ||| 1 1 1
maison ||| house ||| 0.75 0.5 ||| 0-0 ||| 4 4 3
maison ||| home ||| 0.25 2.5e-07 ||| 0-0 ||| 4 4 1
"""

REORDERING = """\
l&apos; été ||| summer ||| 0.6 0.2 0.2 0.2 0.2 0.6
maison bleue ||| blue house ||| 0.2 0.6 0.2 0.6 0.2 0.2
maison ||| house ||| 0.5 0.25 0.25 0.8 0.1 0.1
maison ||| home ||| 0.1 0.1 0.8 0.25 0.5 0.25
"""

ARPA = """\
\\data\\
ngram 1=6
ngram 2=3

\\1-grams:
-2\t<unk>
-99\t<s>\t-0.5
-1\t</s>
-0.75\thouse\t-0.25
-1.25\tblue\t-0.125
-1.5\tsky

\\2-grams:
-0.5\t<s> blue
-0.25\tblue house
-0.125\thouse </s>

\\end\\
"""


def write_moses(folder, ini=INI, phrases=PHRASES, reordering=REORDERING, arpa=ARPA):
    """Returns the path of moses.ini."""
    folder.mkdir(exist_ok=True)
    files = {"moses.ini": ini, "phrase-table": phrases, "reordering-table": reordering, "lm.arpa": arpa}
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return folder / "moses.ini"


def walk(table):
    """Maps each source phrase that has options to their (target, scores, reordering, links)."""
    found, pending = {}, [((word,), word) for word in range(table.children[0])]
    for phrase, node in pending:
        children = range(table.children[node], table.children[node + 1])
        pending += [((*phrase, int(table.words[child])), child) for child in children]
        for option in range(table.options[node], table.options[node + 1]):
            columns = table.targets.row(option), table.scores[option], table.reordering[option]
            row = (*(column.tolist() for column in columns), table.alignments.row(option).tolist())
            found.setdefault(phrase, []).append(row)
    return found


def options_of(model):
    """`walk`, with phrases spelt out."""
    words = model.vocabulary.tolist()

    def spell(phrase):
        return " ".join(words[word] for word in phrase)

    return {
        spell(source): [(spell(target), *rest) for target, *rest in options]
        for source, options in walk(model.table).items()
    }


def ngrams_of(ngrams):
    """Maps each n-gram's spelling to its log10 probability and back-off."""
    words = ngrams.words.tolist()
    return {
        " ".join(words[word] for word in ngram): (probability, backoff)
        for section in ngrams.sections
        for ngram, probability, backoff in zip(*(column.tolist() for column in section), strict=True)
    }


def contents(model):
    """All that a model means, whatever the numbers of its words and states."""
    lm_words = [
        {word: lm.words[number] for word, number in zip(model.vocabulary.tolist(), row, strict=True)}
        for lm, row in zip(model.lms, model.lm_words, strict=True)
    ]
    settings = model.unknown_weight, model.table_limit, model.distortion_limit, model.early_distortion
    lms = [ngrams_of(list_ngrams(lm)) for lm in model.lms]
    return options_of(model), lms, lm_words, model.features, model.weights.tolist(), settings, model.text


def logs(*probabilities):
    return np.log(probabilities).astype(np.float32).tolist()
