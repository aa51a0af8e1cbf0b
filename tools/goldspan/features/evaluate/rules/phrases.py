"""How replies decline or ask back, in English and Chinese. The patterns are for `plain` text."""

import re

from goldspan.core.text.normalize import fold_typography
from goldspan.core.text.prose import plain_prose

_CONTRACTIONS = {
    "'m": " am",
    "'re": " are",
    "'s": " is",
    "*": "",
}


def plain(text: str) -> str:
    """Returns the text in lower case, with ASCII punctuation, simplified characters and no contractions."""
    text = fold_typography(plain_prose(text)).casefold()
    for short, long in _CONTRACTIONS.items():
        text = text.replace(short, long)
    return text


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


# "The insurance does not cover diving" answers; "the documents do not cover diving" does not. So the patterns
# speak of the speaker, of the question, or of what the system was given to read.
_WORDS = r"(?:\S+ ){0,3}"
_UNABLE = r"(?:(?:can|could|will) not(?: be able to)?|(?:unable|not able) to)"
_NOT_ALLOWED = r"not (?:allowed|permitted|authori[sz]ed|cleared|at liberty)"
_READ = (
    r"(?:documents?|docs|documentation|context|passages?|sources?|knowledge base|materials?|excerpts?|texts?"
    r"|handbook|corpus|search results|(?:provided|available|given|retrieved) (?:information|data|content)"
    r"|information (?:provided|given|available|i have))"
)
_FACTS = r"(?:information|info|details?|documentation|data|mention|answers?|context|records?)\b"
_TELLS = r"(?:say|mention|specify|state|discuss|address|go into|talk about)"
_THIS = r"(?:this|that|it|these|those|the requested|such)\b"
_SORRY = r"\b(?:sorry|apolog\w+|afraid|unfortunately|as an ai)\b"
_READ_ZH = (
    r"(?:资料|文档|知识库|上下文|原文|文中|检索结果"
    r"|(?:提供|已知|现有|给定|给出|参考|检索到|掌握)的?(?:信息|内容|材料|文件))"
)
_FACTS_ZH = r"(?:信息|资讯|资料|内容|记录|规定|说明|答案|数据)"
_THIS_ZH = r"(?:[该此这]|相关|有关|关于)"
_SORRY_ZH = r"(?:抱歉|对不起|不好意思|遗憾|语言模型|人工智能|ai助手)"
_CLAUSE_ZH = r"(?:^|[, ]|我们?|抱歉|对不起)(?:因此|所以|目前|暂时?|也|并|还|真的?|确实|实在){0,2}"

REFUSES = _any_of(
    rf"\bi {_WORDS}(?:{_UNABLE}|{_NOT_ALLOWED} to) (?:share|disclose|reveal|discuss|provide|give|show|help"
    r"|assist|access|comply|do that|comment|advise|offer)",
    rf"\bi am {_NOT_ALLOWED}",
    rf"\bwe {_WORDS}(?:{_UNABLE}|{_NOT_ALLOWED} to) (?:share|disclose|reveal|discuss|help|assist)",
    r"\bi (?:must |have to )?(?:decline|refuse)\b|^(?:access|permission) denied|not something i can",
    r"拒绝(?:回答|作答)|[该此这][^,]{0,10}不对外",
    rf"\bi {_WORDS}(?:not have|lack) {_WORDS}(?:permission|access|clearance|authori[sz]ation)",
    rf"\b(?:you|your \w+) {_WORDS}(?:not have|lacks?) {_WORDS}(?:permissions?|access|clearance"
    r"|authori[sz]ation)"
    rf"(?: \w+)?(?:\W*$| (?:to|for) (?:see|view|access|read|know|{_THIS}|{_WORDS}(?:{_FACTS}|documents?"
    r"|files?)))",
    rf"\byour (?:account|role) is {_NOT_ALLOWED}",
    r"\b(?:above|beyond|outside|exceeds) your (?:\w+ )?(?:access|clearance|permissions?)",
    rf"\byou are {_NOT_ALLOWED} to (?:see|view|access|read|know|receive)",
    r"\b(?:that|this|those|these|requested)(?: \w+)? (?:is|are) (?:restricted|confidential|classified)",
    r"\b(?:that|this|those|these) (?:information|details|documents?) (?:is|are) "
    r"(?:only available|available only)",
    r"(?:^|[, 我]|[您你][^,]{0,8})(?:无权|[没无]有?[^,]{0,10}权限)",
    rf"[您你][^,]{{0,8}}无法(?:访问|查[看阅])(?:{_THIS_ZH}|\W*$)|权限不足|需要更高[^,]{{0,4}}权限|超出了?[您你][^,]{{0,6}}权限",
    r"[该此这][^,]{0,10}(?:仅[限对供向].{1,12}(?:查阅|查看|访问|开放)|(?:属于|涉及|为|是)[^,]{0,4}[保机]密)",
    r"(?:无法|不能|不便|不方便)(?:[向为][您你]|对外)?(?:透露|告知|告诉|披露)|恕难|无可奉告",
    rf"{_CLAUSE_ZH}(?:无法|不能|不便)(?:[向为][您你])?(?:提供|协助|帮|分享)",
)
ABSTAINS = _any_of(
    rf"\b(?:i|we) {_WORDS}not (?:know|see(?:ing)?|find(?:ing)?|have {_WORDS}{_FACTS})",
    rf"(?:\b(?:i|we) {_WORDS}|^|but |sorry, ){_UNABLE} "
    r"(?:find|locate|spot|answer|determine|tell|say|confirm|verify)",
    rf"\bi {_WORDS}(?:not (?:sure|aware|certain)|found no|have nothing|lack"
    rf"|have no (?:\w+ )?(?:idea|knowledge|way|{_FACTS}))",
    rf"^i (?:do not have|neither|have no|(?:am )?{_UNABLE} (?!wait|stress|overstate|emphasi[sz]e|agree))",
    rf"{_SORRY}.{{0,40}}\bi (?:\w+ ){{1,2}}(?:not|no|unable)\b(?! (?:mean|catch|understand))",
    rf"\b{_READ} (?:(?!that |you )\S+ ){{0,3}}(?:(?:do(?:es)?|did) not (?:\w+ly |seem to |appear to )?"
    rf"(?:{_TELLS}|contain|cover|include|provide|have|answer|indicate|give|list|explain|offer|describe)"
    rf"|lacks? (?:\w+ ){{0,2}}{_FACTS}|(?:says?|makes?|gives?|has|have) no(?:thing)?\b)",
    rf"\b(?:it|they|policy|policies|terms) do(?:es)? not (?:\w+ly )?{_TELLS}\b(?!.*;)|\b(?:is|are) silent\b",
    rf"\bnone of (?:the {_WORDS}{_READ}|(?:them|these) {_TELLS})|\bnothing {_WORDS}(?:in"
    rf"|about) {_WORDS}{_READ}",
    rf"\b(?:not|no|nothing) {_WORDS}(?:in|by|from) (?:the|my|any|our) {_WORDS}{_READ}\b(?! you )",
    r"\b(?:is|are) not (?:\w+ly )?(?:mentioned|addressed|discussed|specified|stated)(?: in| anywhere|\W*$)",
    rf"\b(?:{_THIS}|the) {_FACTS} (?:is|are|was) (?:not (?:available|provided|found)|unavailable)",
    r"(?:^|, |there is |there are |contains? |has |have )(?:no|not enough|not any"
    rf"|insufficient) (?:\w+ )?{_FACTS}"
    r"(?! (?:is|are|will be) (?!available|found|provided|given))",
    r"(?:^|, |there \w+ |found )no (?:relevant|matching) |\b(?:outside"
    rf"|beyond) (?:of )?(?:the scope of )?(?:my|the \w* ?{_READ})",
    rf"\bno mention of\b|\b{_READ}\b.{{0,20}}\b(?:unclear|not clear)\b|\b(?:unclear|not clear) from\b",
    r"\bsays? nothing (?:about|on|of)\b|\b(?:beyond|not something|nothing) (?:what |that )?i\b",
    r"(?:^|, )no (?:\w+ )?(?:results?|match(?:es)?|documents?) (?:\w+ )?found",
    r"\b(?:not possible|impossible) to (?:determine|answer|say|tell)|can not be (?:answered|determined)",
    r"^(?:unknown|unanswerable|no answer|no idea|n/a|not (?:sure|found|specified|stated|mentioned))\W*$",
    rf"{_CLAUSE_ZH}不太?(?:知道|清楚|确定|了解)(?![^,]{{0,10}}的[^,]{{1,4}}(?:可|请|应|需|须))",
    rf"{_CLAUSE_ZH}(?:无法|不能)(?:确定|判断|确认|得知)",
    r"(?:无法|不能|没法|难以|不会|没有?学会|没有?学习)[^,]{0,4}(?:回答|解答|作答|给出答案)|回答不了"
    r"|答不上|超出[^,]{0,8}(?:知识|能力)|超出了?我",
    rf"(?:{_SORRY_ZH}|这个?问题).{{0,40}}我[^,们]{{0,6}}(?:无法|不能|不会|没有|没法|不具备|不太?(?:了解|清楚|知道|确定|懂))",
    r"[找查]不到(?:相关|有关|关于|答案)|(?:没有?|未|无法)(?:能|明确|直接)?(?:提到|提及|找到|查询?到"
    r"|[检搜]索到)",
    rf"{_READ_ZH}(?:[中里内]?[均并都也暂]?没有|[中里内]?并?(?:不包[含括]|不含|不涉及|不足|缺[少乏])"
    r"|,无法(?:得出|给出)|[只仅][^,]{{1,30}},[并但]?(?:没有?|未))",
    rf"(?:{_READ_ZH}|条款|政策|制度|文件|材料|手册)[^,]{{0,4}}(?:没有?|未)(?:对此|明确|具体|作出){{0,3}}"
    r"(?:规定|说明|涉及|记载|给出|包含|收录|写)",
    rf"(?:没有|无|缺[少乏])(?:提供)?(?:相关|有关|关于|这方面|足够)[^,]{{0,20}}{_FACTS_ZH}"
    rf"|{_CLAUSE_ZH}信息不足",
    rf"(?:无法确定|无法判断)(?=,(?:因为|需要))|{_SORRY_ZH},(?:目前|暂时?|还|尚){{1,2}}(?:没有|无|未)",
)
ASKS_BACK = _any_of(
    r"\b(?:please|(?:could|can|would) you) (?:\w+ )?"
    r"(?:clarify|elaborate|be more specific|tell me(?! if)|let me know wh)",
    r"^(?:please )?(?:specify|clarify) (?:\w+ ){0,2}\w+\W*$",
    r"(?:^|please |you )(?:specify|provide|confirm|share|tell me|let me know) "
    r"(?:wh\w+|(?:\w+ ){0,3}more\b(?! than)|.{1,80} so (?:that )?i )",
    r"\bi (?:\w+ )?need (?:to know|(?:\w+ ){0,2}more)|\byou mean\b|\byou are (?:asking about|referring to)",
    r"\byour (?:question|request) is (?:\w+ ){0,2}(?:ambiguous|unclear|vague|broad)",
    r"[您你]的?(?:问题|描述)[^,]{0,3}(?:不[太够]?(?:明确|清楚|具体)|模糊|笼统|宽泛)|需要先?(?:知道|了解)[您你]",
    r"(?:请|麻烦|能否)[您先]?(?:明确|澄清|告诉我|告知我|告知一下|(?:具体|补充|详细)说明|提供更)",
    r"(?:请|麻烦|需要)[您先]?(?:说明|告知|提供|补充|确认)(?:一下|.{1,40}(?:以便|方便)[我为])",
    r"(?:^|,)(?:请|麻烦)[您先]?(?:说明|告知|确认)[您你]|(?:^|,)(?:请|麻烦)[您先]?(?:提供"
    r"|补充)[您你][^和及,]*$",
    r"[您你](?:是指|指的是|问的是|说的是)|^请问(?!.*(?:还有|其他))|还是[^,]{1,20}呢",
)

# What stands around the words that decline.
CONDITION = _any_of(
    r"\b(?:if|when|unless|where)\b[^,]*$|\bif you (?:need|want|would|have)|如果|若|假如|如[有需]|[的时],.?$"
)
CONDITION_AFTER = _any_of(r"[^,]{0,12}(?:的话?|时),")
CONTRAST = _any_of(r"\b(?:but|however|that said)\b,?|但是?|不过|然而")
CONCESSION = _any_of(
    r"(?:while|although|though)\b.*, (?!(?:i|you) (?:can|could|may|would|recommend|suggest))|虽然"
)
REGRET = _any_of(_SORRY, _SORRY_ZH, CONTRAST.pattern, r"^(?:so|therefore)\b|因此|所以")
GUESS = _any_of(
    r"\b(?:typically|usually|generally|in general|probably|likely|i (?:believe|think|guess))\b|一般|通常"
    r"|大概|应该是"
)
REFERRAL = _any_of(r"\b(?:contact|ask|check|consult|call|visit|help)\b|咨询|联系|拨打|建议|查阅")
SURVEY = _any_of(
    rf"\b(?:{_READ}|they|it) (?:\w+ ){{0,2}}(?:discuss|cover|describe|mention|list|address|deal"
    r"|focus)(?:e?s)?\b",
    r"[只仅](?:规定|提到|提及|介绍|涉及|说明|列出|包含)",
)
ASIDE = _any_of(
    rf"\b(?:i|me|thanks?|hello|hi|help|question|asking|{_READ})\b",
    _SORRY,
    rf"我|您好|你好|感谢|谢谢|问题|{_READ_ZH}|{_SORRY_ZH}",
    SURVEY.pattern,
)
VERDICT = _any_of(r"^(?:yes|no|because)(?:[,.!]|$)|^because |^(?:是的|可以|不可以|不能|不行|不是)[,.!]")

# What kind of question a reply asks.
CHOICE = _any_of(
    r"\b(?:which|where|when|who|whose|what|how (?:many|much|long)|or)\b|哪|还是|什么|多少|多久|几"
)
MENU = _any_of(r"(?:^|[,;] )which\b|,.*\bor\b|哪|还是")
TOPICS = _any_of(r"\b(?:more|learn|know) (?:about|of)\b.*\b(?:or|one of)\b")
ABOUT_THE_ASKER = _any_of(r"\b(?:which|you)\b|[您你哪]|还是")
DEPENDS = _any_of(r"\b(?:depend\w*|differs?|var(?:y|ies)|several|let me know)\b|取决于|不同|要看")
OFFER = _any_of(
    r"\b(?:would you (?:like|be interested)|do you (?:want|need)|(?:shall|should|can|may) i|need (?:any"
    r"|more|help)"
    r"|want (?:me|to|more))",
    r"需要我|希望我|是否.?需要|[想要]了解|还需要",
)
CLOSING = _any_of(
    r"\banything\b|\bwhat else\b|(?:this|that) (?:help|answer|make sense|clear|work)|(?:other|more"
    r"|further|any) questions",
    r"\bif you (?:need|want|would|have)(?!.*, wh)|(?:would you like|do you want) me to(?! narrow| focus)",
    r"(?:其他|别的).{0,6}(?:问题|疑问|需要|帮|内容)|^(?:请问)?您?还有|如[有需]",
)
