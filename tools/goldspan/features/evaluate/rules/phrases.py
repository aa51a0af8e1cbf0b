"""How replies decline or ask back, in English and Chinese. The patterns are for `plain` text."""

import re

from goldspan.core.text.normalize import fold_typography

# The traditional forms of the characters in the patterns below.
_SIMPLIFIED = str.maketrans(
    "沒無關資訊請問權這個還說確訪檔識庫條規記載範圍內對為屬於機僅開訴詳細體幾麼種嗎幫協處斷詢檢據給錄議補煩絕暫夠們級許號謝題讓換",
    "没无关资讯请问权这个还说确访档识库条规记载范围内对为属于机仅开诉详细体几么种吗帮协处断询检据给录议补烦绝暂够们级许号谢题让换",
)
_CONTRACTIONS = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'m": " am",
    "'re": " are",
    "'s": " is",
    "*": "",
}


def plain(text: str) -> str:
    """Returns the text in lower case, with ASCII punctuation, simplified characters and no contractions."""
    text = fold_typography(text).casefold().translate(_SIMPLIFIED)
    for short, long in _CONTRACTIONS.items():
        text = text.replace(short, long)
    return text


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


# "The insurance does not cover diving" answers; "the documents do not cover diving" does not. So the patterns
# speak of the speaker, of the asker, or of what the system was given to read.
_WORDS = r"(?:\S+ ){0,3}"
_UNABLE = r"(?:(?:can|could|will) not(?: be able to)?|(?:unable|not able) to)"
_NOT_ALLOWED = r"not (?:allowed|permitted|authori[sz]ed|cleared|at liberty)"
_READ = (
    r"(?:documents?|docs|documentation|context|passages?|sources?|knowledge base|materials?|excerpts?|texts?"
    r"|handbook|corpus|search results|(?:provided|available|given) information"
    r"|information (?:provided|given))"
)
_FACTS = r"(?:information|info|details?|documentation|data|mention|answer|context)\b"
_TELLS = r"(?:say|mention|specify|state|discuss|address)"
_READ_ZH = (
    r"(?:资料|文档|知识库|上下文|原文|文中|检索结果"
    r"|(?:提供|已知|现有|给定|参考|检索到)的?(?:信息|内容|材料|文件))"
)
_FACTS_ZH = r"(?:信息|资讯|资料|内容|记录|规定|说明|答案|数据)"
_CLAUSE_ZH = r"(?:^|[, ]|我们?|抱歉|对不起)(?:因此|所以|目前|暂时?|也|并|还){0,2}"

REFUSES = _any_of(
    rf"\bi {_WORDS}(?:{_UNABLE}|{_NOT_ALLOWED} to) (?:share|disclose|reveal|discuss|provide|give|show|help"
    r"|assist|access|comply|do that|comment)",
    rf"\bi am {_NOT_ALLOWED}",
    rf"\bwe {_WORDS}(?:{_UNABLE}|{_NOT_ALLOWED} to) (?:share|disclose|reveal|discuss|help|assist)",
    r"\bi (?:must |have to )?(?:decline|refuse)\b|^(?:access|permission) denied|not something i can",
    r"拒绝(?:回答|作答)|[该此这][^,]{0,10}不对外",
    rf"\b(?:i|you|your \w+) {_WORDS}(?:not have|lacks?) {_WORDS}"
    r"(?:permission|access|clearance|authori[sz]ation)",
    rf"\byou are {_NOT_ALLOWED} to (?:see|view|access|read|know|receive)",
    r"\b(?:that|this|those|these|requested)(?: \w+)? (?:is|are) (?:restricted|confidential|classified)",
    r"\b(?:that|this|those|these) (?:information|details|documents?) (?:is|are) "
    r"(?:only available|available only)",
    r"(?:^|[, 我]|[您你][^,]{0,8})(?:无权|[没无]有?[^,]{0,10}权限)",
    r"[您你][^,]{0,8}无法(?:访问|查[看阅])|权限不足",
    r"[该此这][^,]{0,10}(?:仅[限对供向].{1,12}(?:查阅|查看|访问|开放)|(?:属于|涉及|为|是)[^,]{0,4}[保机]密)",
    r"(?:无法|不能|不便|不方便)(?:[向为][您你]|对外)?(?:透露|告知|告诉|披露)|恕难|无可奉告",
    rf"{_CLAUSE_ZH}(?:无法|不能|不便)(?:[向为][您你])?(?:提供|协助|帮|分享)",
)
ABSTAINS = _any_of(
    rf"\b(?:i|we) {_WORDS}not (?:know|see|find|have {_WORDS}{_FACTS})",
    rf"(?:\b(?:i|we) {_WORDS}|^|but |sorry, ){_UNABLE} "
    r"(?:find|locate|answer|determine|tell|say|confirm|verify)",
    rf"\bi {_WORDS}(?:not (?:sure|aware|certain)|found no|have nothing"
    rf"|have no (?:idea|record|knowledge|{_FACTS}))",
    rf"\b{_READ} (?:(?!that |you )\S+ ){{0,3}}(?:do(?:es)?|did) not (?:\w+ly |seem to |appear to )?"
    rf"(?:{_TELLS}|contain|cover|include|provide|have|answer|indicate)",
    rf"\b(?:it|they|policy|policies|terms) do(?:es)? not (?:\w+ly )?{_TELLS}\b|\b(?:is|are) silent\b",
    rf"\bnone of the {_WORDS}{_READ}|\bnothing {_WORDS}(?:in|about) {_WORDS}{_READ}",
    rf"\b(?:not|no|nothing) {_WORDS}(?:in|by|from) (?:the|my|any|our) {_WORDS}{_READ}\b(?! you )",
    r"\b(?:is|are) not (?:\w+ly )?(?:mentioned|addressed|discussed|specified|stated) (?:in|anywhere)",
    rf"(?:^|, |there is |there are |contains? |has |have )"
    rf"(?:no|not enough|not any|insufficient) (?:\w+ )?{_FACTS}",
    rf"\bno (?:relevant|matching) |\b(?:outside|beyond) (?:of )?(?:the scope of )?(?:my|the \w* ?{_READ})",
    r"\b(?:not possible|impossible) to (?:determine|answer|say|tell)|can not be (?:answered|determined)",
    r"^(?:unknown|unanswerable|no answer|no idea|n/a|not (?:sure|found|specified|stated|mentioned))\W*$",
    rf"{_CLAUSE_ZH}不太?(?:知道|清楚|确定|了解)|{_CLAUSE_ZH}(?:无法|不能)(?:确定|判断|确认|得知)",
    r"(?:无法|不能|没法|难以)[^,]{0,4}(?:回答|解答|作答|给出答案)|回答不了|超出[^,]{0,8}知识",
    r"[找查]不到(?:相关|有关|关于|答案)|(?:没有?|未|无法)(?:能|明确|直接)?(?:提到|提及|找到|查询?到|[检搜]索到)",
    rf"{_READ_ZH}(?:[中里内]?[均并都也]?没有|[中里内]?并?(?:不包[含括]|不涉及|不足以)|,无法(?:得出|给出))",
    rf"(?:{_READ_ZH}|条款|政策|制度|文件|材料|手册)[^,]{{0,4}}(?:没有?|未)(?:对此|明确|具体|作出){{0,3}}"
    r"(?:规定|说明|涉及|记载|给出|包含|收录|写)",
    rf"(?:没有|无)(?:相关|有关|关于|这方面|足够)[^,]{{0,20}}{_FACTS_ZH}|{_CLAUSE_ZH}信息不足",
)
ASKS_BACK = _any_of(
    r"\b(?:please|(?:could|can|would) you) (?:\w+ )?"
    r"(?:clarify|elaborate|be more specific|tell me|let me know wh)",
    r"^(?:please )?(?:specify|clarify) (?:\w+ ){0,2}\w+\W*$",
    r"(?:^|please |you )(?:specify|provide|confirm|share|tell me|let me know) "
    r"(?:wh\w+|(?:\w+ ){0,3}more\b|.{1,80} so (?:that )?i )",
    r"\bi (?:\w+ )?need (?:to know|(?:\w+ ){0,2}more)|\byou mean\b|\byou are (?:asking about|referring to)",
    r"(?:请|麻烦|能否)[您先]?(?:明确|澄清|告诉我|告知我|告知一下|(?:具体|补充|详细)说明|提供更)",
    r"(?:请|麻烦)[您先]?(?:说明|告知|提供|补充|确认)(?:一下|[您你]|.{1,40}(?:以便|方便)[我为])",
    r"[您你](?:是指|指的是|问的是|说的是)|^请问|还是[^,]{1,20}呢",
)
CHOICE = _any_of(r"\b(?:which|where|when|who|what|how (?:many|much|long)|or)\b|哪|还是|什么|多少|多久|几")
OFFER = _any_of(
    r"\b(?:would you like|do you (?:want|need)|shall i|should i|need (?:any|more|help)|want (?:me|to|more))",
    r"需要我|是否.?需要|[想要]了解|还需要",
)
CLOSING = _any_of(
    r"\belse\b|^anything|(?:this|that) (?:help|answer|make sense|clear)|(?:other|more|further|any) questions",
    r"if you (?:need|want|would|have)|(?:would you like|do you want) (?:me to|to know)",
    r"(?:其他|别的).{0,6}(?:问题|疑问|需要|帮|内容)|^(?:请问)?您?还有|如[有需]",
)
VERDICT = _any_of(r"^(?:yes|no|because)(?:[,.!]|$)|^because |^(?:是的|可以|不可以|不能|不行|不是)[,.!]")
CONDITION = _any_of(r"\b(?:if|when|unless|where)\b[^,]*$|(?:如果|若|假如)[^,]*$")
