"""The words that each language's spoken forms need, besides the numerals themselves."""

from typing import NamedTuple

from ...errors import InputError
from ..rules import language_code


class Language(NamedTuple):
    """A name with two forms is written `singular/plural`."""

    code: str
    thousands: str
    """The marks between thousands. The first is the one to write."""
    decimal_marks: dict[str, str]
    """The first is the one to write."""
    minus: str
    to: str
    conjunction: str
    of: str
    """What joins millions to the thing that they count."""
    percent: str
    months: list[str]
    scales: list[str]
    """Millions and above."""
    currencies: dict[str, str]
    cents: str
    units: dict[str, str]
    fractions: dict[str, str]
    ordinals: dict[str, str]
    """From each ending to the CLDR rule set that spells it."""
    genders: dict[str, str]
    """From a pattern for the next word to the CLDR rule set that agrees with it. The first match counts."""
    titles: dict[str, str]
    """Abbreviations whose full stop ends no sentence inside a line. Those listed without one may have it."""
    abbreviations: dict[str, str]
    """Likewise, those whose full stop may end one."""
    before_numbers: dict[str, str]
    """Abbreviations only where a number follows."""


def _table(entries: str) -> dict[str, str]:
    return dict(entry.strip().split("=") for entry in entries.split(","))


_MASCULINE, _FEMININE = "spellout-cardinal-masculine", "spellout-cardinal-feminine"

ENGLISH = Language(
    code="en",
    thousands=", ",
    decimal_marks={".": "point"},
    minus="minus",
    to="to",
    conjunction="and",
    of="",
    percent="percent",
    months=str.split("January February March April May June July August September October November December"),
    scales=["million", "billion", "trillion"],
    currencies=_table("$=dollar/dollars, €=euro/euros, £=pound/pounds, ¥=yen"),
    cents="cent/cents",
    units=_table(
        "km/h=kilometer per hour/kilometers per hour, mph=mile per hour/miles per hour, "
        "km=kilometer/kilometers, cm=centimeter/centimeters, mm=millimeter/millimeters, "
        "kg=kilogram/kilograms, °C=degree Celsius/degrees Celsius, "
        "°F=degree Fahrenheit/degrees Fahrenheit, °=degree/degrees"
    ),
    fractions=_table("1/2=one half, 1/3=one third, 2/3=two thirds, 1/4=one quarter, 3/4=three quarters"),
    ordinals=dict.fromkeys(["st", "nd", "rd", "th"], "spellout-ordinal"),
    genders={},
    titles=_table(
        "mr=mister, mrs=missus, dr=doctor, prof=professor, mt.=mount, vs=versus, "
        "e.g.=for example, i.e.=that is, approx=approximately"
    ),
    abbreviations=_table("etc=et cetera, jr=junior, dept=department, ltd=limited, inc.=incorporated"),
    before_numbers=_table(
        "No.=Number, jan.=january, feb.=february, aug.=august, sept.=september, oct.=october, "
        "nov.=november, dec.=december"
    ),
)

SPANISH = Language(
    code="es",
    thousands=". ",
    decimal_marks={",": "coma", ".": "punto"},
    minus="menos",
    to="a",
    conjunction="y",
    of="de",
    percent="por ciento",
    months=str.split(
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
    ),
    scales=["millón", "millones", "billón", "billones"],
    currencies=_table("$=dólar/dólares, €=euro/euros, £=libra/libras, ¥=yen/yenes"),
    cents="centavo/centavos",
    units=_table(
        "km/h=kilómetro por hora/kilómetros por hora, km=kilómetro/kilómetros, m=metro/metros, "
        "cm=centímetro/centímetros, mm=milímetro/milímetros, kg=kilo/kilos, "
        "°C=grado centígrado/grados centígrados, °=grado/grados"
    ),
    fractions=_table("1/2=un medio, 1/3=un tercio, 2/3=dos tercios, 1/4=un cuarto, 3/4=tres cuartos"),
    ordinals={
        **dict.fromkeys(["º", ".º"], "spellout-ordinal-masculine"),
        **dict.fromkeys(["ª", ".ª"], "spellout-ordinal-feminine"),
        **dict.fromkeys(["er", ".er"], "spellout-ordinal-masculine-adjective"),
    },
    genders={
        r".{1,3}(?<!mil|año|mes|día|vez)|para|hasta|contra|desde|entre|sobre|pero|como": "spellout-numbering",
        r"días?|(?:proble|progra|siste|te|idio)mas?|mill[oó]n(?:es)?": _MASCULINE,
        r".*(?:as?|ión|iones|dad|dades)|vez|veces|mujer|mujeres": _FEMININE,
        r".*": _MASCULINE,
    },
    titles=_table(
        "sr=señor, sra=señora, sres=señores, srta=señorita, dr=doctor, dra=doctora, prof=profesor, "
        "avda=avenida, aprox=aproximadamente, p.ej.=por ejemplo, ee.=estados"
    ),
    abbreviations=_table(
        "etc=etcétera, ud=usted, uds=ustedes, vd=usted, vds=ustedes, uu.=unidos, "
        "ee.uu=Estados Unidos, eeuu=Estados Unidos"
    ),
    before_numbers=_table("nº=número, n.º=número, n°=número, núm.=número, art.=artículo, pág.=página"),
)

FRENCH = Language(
    code="fr",
    thousands=" .",
    decimal_marks={",": "virgule", ".": "point"},
    minus="moins",
    to="à",
    conjunction="et",
    of="de",
    percent="pour cent",
    months=str.split("janvier février mars avril mai juin juillet août septembre octobre novembre décembre"),
    scales=["million", "millions", "milliard", "milliards"],
    currencies=_table("$=dollar/dollars, €=euro/euros, £=livre/livres, ¥=yen/yens"),
    cents="centime/centimes",
    units=_table(
        "km/h=kilomètre par heure/kilomètres par heure, km=kilomètre/kilomètres, m=mètre/mètres, "
        "cm=centimètre/centimètres, mm=millimètre/millimètres, kg=kilo/kilos, h=heure/heures, "
        "°C=degré Celsius/degrés Celsius, °=degré/degrés"
    ),
    fractions=_table("1/2=un demi, 1/3=un tiers, 2/3=deux tiers, 1/4=un quart, 3/4=trois quarts"),
    ordinals={
        **dict.fromkeys(["er", "e", "è", "ème", "eme", "ième"], "spellout-ordinal-masculine"),
        **dict.fromkeys(["re", "ère"], "spellout-ordinal-feminine"),
    },
    genders={r"fois|(?:heure|minute|seconde|semaine|année|personne|femme|tonne|livre|page)s?": _FEMININE},
    titles=_table("M.=Monsieur, MM.=Messieurs, mme=madame, mmes=mesdames, mlle=mademoiselle, dr=docteur"),
    abbreviations=_table("etc=et cetera, c.-à-d.=c'est-à-dire"),
    before_numbers=_table("n°=numéro, nº=numéro, art.=article, p.=page, env.=environ"),
)


def language_named(name: str) -> Language:
    for language in (ENGLISH, SPANISH, FRENCH):
        if language.code == language_code(name):
            return language
    raise InputError(f"there are spoken forms for en, es and fr, but not for {name!r}")
