"""Units of amounts: their spellings in English and Chinese, and the exact conversions between them."""

import re
from decimal import Decimal

from goldspan.core.text.numerals import half_width

_CURRENCIES = {
    "CNY": "cny|rmb|¥|yuan|renminbi|元|圆|块|块钱|人民币|元人民币",
    "EUR": "eur|€|euro|euros|欧元",
    "USD": "usd|$|us$|dollar|dollars|us dollar|us dollars|美元|美金",
    "GBP": "gbp|£|pound sterling|pounds sterling|英镑",
    "JPY": "jpy|yen|日元",
    "HKD": "hkd|hk$|港元|港币",
    "CHF": "chf|swiss franc|swiss francs|瑞士法郎",
    "CAD": "cad|c$|加元",
    "AUD": "aud|a$|澳元",
    "SGD": "sgd|s$|新加坡元",
    "INR": "inr|₹|rupee|rupees|卢比",
}
_MEASURES = {
    "%": "%|percent|per cent|pct",
    "‰": "‰|per mille",
    "percentage point": "percentage points|个百分点|百分点",
    "second": "seconds|sec|秒|秒钟",
    "minute": "minutes|min|mins|分钟",
    "hour": "hours|h|hr|hrs|小时|个小时|钟头|个钟头",
    "day": "days|calendar day|calendar days|天|日|自然日|个自然日",
    "working day": "working days|business day|business days|workday|workdays|工作日|个工作日",
    "night": "nights|晚",
    "week": "weeks|周|星期|个星期",
    "month": "months|个月|月",
    "year": "years|yr|yrs|year old|years old|years of age|年|周年|岁|周岁",
    "time": "times|次",
    "person": "persons|people|人|个人",
    "g": "gram|grams|克",
    "kg": "kilogram|kilograms|kilo|kilos|公斤|千克",
    "mg": "milligram|milligrams|毫克",
    "ml": "millilitre|millilitres|milliliter|milliliters|毫升",
    "m": "metre|metres|meter|meters|米",
    "km": "kilometre|kilometres|kilometer|kilometers|公里|千米",
    "cm": "centimetre|centimetres|centimeter|centimeters|厘米",
    "mile": "miles|英里",
    "lb": "lbs|磅",
    "°F": "°f|℉|degrees fahrenheit|华氏度",
    "°C": "°c|℃|degrees celsius|摄氏度",
    "KB": "kb",
    "MB": "mb",
    "GB": "gb",
    "TB": "tb",
}
_CANONICAL = {
    spelling: unit
    for unit, spellings in (_CURRENCIES | _MEASURES).items()
    for spelling in (unit.lower(), *spellings.split("|"))
}
# Only what is exact: a month is not 30 days, and a day of leave is not 24 hours.
_MULTIPLES = {
    "%": (10, "‰"),
    "minute": (60, "second"),
    "hour": (3600, "second"),
    "week": (7, "day"),
    "year": (12, "month"),
    "g": (1000, "mg"),
    "kg": (10**6, "mg"),
    "m": (100, "cm"),
    "km": (10**5, "cm"),
}


def _any_of(spellings: list[str]) -> str:
    longest_first = sorted(spellings, key=len, reverse=True)
    return "|".join(re.escape(spelling).replace(r"\ ", r"[\s-]") for spelling in longest_first)


UNIT_AFTER = rf"(?:{_any_of(list(_CANONICAL))})(?!(?<=[a-z])[a-z])"
_SIGNS = [spelling for spelling in _CANONICAL if spelling[-1] in "$€£¥₹"]
CURRENCY = rf"(?:{_any_of([spelling for spelling, unit in _CANONICAL.items() if unit in _CURRENCIES])})"
UNIT_BEFORE = rf"(?:{_any_of([*_CURRENCIES, *_SIGNS, 'rmb', '人民币'])})"


def canonical_unit(unit: str) -> str:
    """One name for all spellings of a unit: `EUR` for 欧元 and €. An unknown unit is only lower-cased."""
    spelling = " ".join(half_width(unit).lower().replace("-", " ").split())
    return _CANONICAL.get(spelling, spelling)


def is_currency(unit: str) -> bool:
    """Whether this canonical unit is one of money."""
    return unit in _CURRENCIES


def in_base_unit(value: Decimal, unit: str) -> tuple[Decimal, str]:
    """A form in which 2 weeks equals 14 days. The unit is a canonical one."""
    factor, base = _MULTIPLES.get(unit, (1, unit))
    return value * factor, base
