"""The English words that tell what a number beside them means."""

from asmeant.text.grammar import FUNCTION_WORDS, words


def with_plurals(text: str) -> frozenset[str]:
    return words(text) | {word + "s" for word in text.split()}


def either(text: str) -> str:
    """A pattern for any of the words, the longest first."""
    return f"(?:{'|'.join(sorted(text.split(), key=len, reverse=True))})"


SCALES = ("hundred", "thousand", "million", "billion", "trillion")
MONTHS = words("january february march april may june july august september october november december")
WEEKDAYS = with_plurals("monday tuesday wednesday thursday friday saturday sunday")
PHRASE_ENDS = (FUNCTION_WORDS - {"of"}) | words("please instead now again today only too anyway") | {""}
"""After a number, these show that it counts nothing."""

CURRENCY_SIGNS = {"dollar": "$", "euro": "€", "pound": "£"}
MEASURES = with_plurals(
    "percent degree cent penny dollar euro pound buck rupee peso franc mile yard "
    "meter metre kilometer kilometre centimeter centimetre millimeter millimetre nanometer nanometre micron "
    "gram kilogram kilo milligram microgram ounce ton tonne liter litre milliliter millilitre microliter microlitre "
    "gallon teaspoon tablespoon acre hectare volt amp watt kilowatt megawatt ohm calorie decibel knot newton joule "
    "byte kilobyte megabyte gigabyte terabyte meg gig kilobit megabit gigabit pixel megapixel "
    "millisecond microsecond nanosecond"
) | words(
    "inch inches foot feet pence quid yen yuan hertz kilohertz megahertz gigahertz celsius fahrenheit kelvin "
    "percentage km kg mg ml mm cm ms kb mb gb tb mph psi rpm fps dpi px hz khz mhz ghz"
)
DURATIONS = with_plurals("second minute hour")
UNITS = MEASURES | DURATIONS
PERIODS = with_plurals("day night week month year time")
COUNTED = PERIODS | words("more other last final extra different new of people men women children thing")

LABELS = with_plurals(
    "room page chapter section figure table slide step line row column gate platform terminal track seat floor level "
    "version port flight route highway junction exit bus apartment unit suite flat building ward bay aisle deck "
    "question exercise problem lecture lesson module equation theorem episode season volume verse clause paragraph "
    "item option phase stage sprint tier grade size channel zone lane pier locker desk cabin carriage coach "
    "extension number code pin ticket issue invoice error status build node rack shard priority severity berth"
) | words(
    "interstate python java windows android ios iphone ubuntu debian postgres react angular vue php gpt pr id zip"
)
"""Before a number, these make it a name."""
LABELS_OR_VERBS = words("issue build seat stage pin code number invoice rack track coach table exit grade")
WEAK_LABELS = words("day week year act box court dock stand studio lab plot replica bed hall round set group run")
"""These name a number only at the end of a phrase: "in year five", but not "this year five people left"."""
VERSIONED = words("python ubuntu version")
LONG_LABELS = words(
    "order account reference ref case policy card ending serial postcode password passcode seed colon http box "
    "sha model claim booking tracking confirmation commit request"
)
"""These name only long numbers: "order two" is a count."""
CODE_NOUNS = words("number code pin port extension id ending ends starts zip postcode reference seed")
"""These name a number across a verb: "the port is eight thousand"."""
VALUE_NOUNS = words("value default count limit answer result total score minimum maximum")
STREETS = words(
    "street avenue road lane drive boulevard court place way terrace close crescent square parkway gardens row"
)

TIME_BEFORE = words("at by until till before after around from since past")
APPOINTMENTS = words("meeting call appointment standup lunch dinner interview alarm reservation")
TIME_AFTER = WEEKDAYS | words("o'clock sharp tonight tomorrow today yesterday eastern pacific central utc gmt")
TIMETABLED = words("train bus ferry flight meeting call appointment slot show showing class alarm session service")
TIME_CUES = (
    TIME_AFTER
    | TIMETABLED
    | words(
        "morning afternoon evening night time meet start starts open opens close closes leave leaves arrive arrives "
        "breakfast lunch dinner bedtime book booked booking reservation schedule reschedule standup wake"
    )
)
OVEN_CUES = words("oven bake bakes baked baking preheat roast fryer")
MONEY_CUES = words(
    "cost costs price priced pay pays paid paying charge charged charges fee fees refund refunded owe owes owed spend "
    "spent budget rent bill deposit worth fare salary invoice voucher credit transfer donations discount cash "
    "balance quote quoted fine fined cheaper ticket tickets payment sold earn earns raised loan subscription pence "
    "excess interest damages toll"
)
WEIGHT_CUES = words("weigh weighs weighed weight heavy heavier lighter lost lose gained lift ounces baby luggage")
PHONE_CUES = words("phone call ring text mobile cell dial reach fax telephone callback")
SETTING_CUES = words(
    "set sets bump change increase decrease reduce raise lower limit cap default defaults scale upgrade downgrade"
)
