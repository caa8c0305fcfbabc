"""A tiny model and inputs whose sentences all differ, so that a lost, doubled or misplaced one shows."""

from moses_files import write_moses

from phrasebeam import import_moses

_FORMS = {
    "text": "Maison bleue {0} l'été\n",
    "plf": "((('maison',0.6,1),('bleue',0.4,1),),(('{0}',1,1),),)\n",
    "cn": "maison 0.6 bleue 0.4\n{0} 1\n\n",
    "slf": "VERSION=1.0\nN=3 L=2\nI=0\nI=1\nI=2\nJ=0 S=0 E=1 W=maison\nJ=1 S=1 E=2 W={0}\n",
}


def tiny_model(home, target_lang="en"):
    import_moses(write_moses(home / "moses"), home / "model", source_lang="fr", target_lang=target_lang)
    return home / "model"


def numbered(count, format="text", first=0):
    return "".join(map(_FORMS[format].format, range(first, first + count))).encode()


def edit(path, old, new):
    text = path.read_bytes()
    assert old in text
    path.write_bytes(text.replace(old, new, 1))
