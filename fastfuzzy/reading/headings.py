"""What the words of a header suggest. They break ties; how the values behave comes first."""

from functools import lru_cache

from ..core.patterns import regex
from ..core.table import Name

_TAIL = r"([ _.-]?(id|no\.?|nr|num|number|code))?"
_STAFF = (
    r"(?i:(.*[ _.-])?(doctor|physician|nurse|consultant|surgeon|clinician|attending|investigator|gp"
    r"|interviewer|therapist|prescriber|practitioner|pharmacist|assessor|rater|examiner|operator)"
    r"([ _.-]?name)?|\w+(ed|en)[ _.-]?by)"
    r"|.*(医[生师]|大夫|护士|药师|(调查|访[问谈]|录入|记录|填[表写报]|审核|负责|报告|检[测验]|采样)[人员者])"
    r"|术者|研究者|.*作者|(?i:(.*[ _.-])?authors?)"
)
_PATTERNS = {
    "none": r"(Unnamed: ?\d+|__index_level_\d+__)?",
    "id": (
        r"(?i:id|(s[lr]?\.? ?)?no\.?|serial|#|nr|index|row([ _.]?names?)?|tid|pid|mrn|seqn|u?subjid"
        r"|.*[ _.-](id|no\.?)|id[ _.-].*"
        r"|(patient|subject|case|sample|record|visit|participant|respondent|order|invoice|receipt"
        rf"|transaction|basket|bill){_TAIL}|(hospital|user|member|customer)[ _]?(id|no|number)"
        r"|redcap_\w+)"
        r"|.*[a-z\u4e00-\u9fff]I[Dd]|.*(编号|序号|編號|序號|单号)"
        r"|(病例|病历|病案|住院|门诊|就诊|处方|患者|样本|登记|学|样品?|站|[测样]?点|钻?孔|井)号"
        r"|病例|编码|患者|病人|样本|诊次"
    ),
    "name": r"(?i:(.*[ _.-])?(sur|first|last|full)?name)|.*(姓名|名称|名稱)|方名|方剂名",
    "patient": (
        r"(?i:.*(patient|subj|participant|respondent).*|mrn|p_?id)|.*(患者|病人|姓名|病[例历案]).*"
    ),
    "person": (
        r"(?i:(.*[ _.-])?(sur|first|last|full|given|family|user)[ _]?name"
        r"|(patient|subject|participant|respondent|person|student|pupil|child|employee|customer"
        r"|client|member|owner|contact)('?s)?([ _.-]?name)?)"
        r"|.*(姓名|名字)|(患者|病人|患儿|学生|员工|客户|联系人|家属|监护人)(名称?)?|" + _STAFF
    ),
    "contact": (
        r"(?i:(.*[ _.-])?(e-?mail|phone|telephone|mobile|address|ssn|passport|dob|birthday)"
        r"([ _.-]?(no\.?|number))?|date of birth|birth[ _]?date)"
        r"|.*(身份证|电话|手机|住址|邮箱|出生日期).*"
    ),
    "remark": r"(?i:(.*[ _.-])?(remark|note|comment|memo)s?)|.*(备注|備註|说明|附注)",
    "items": (
        r"(?i:(item|herb|drug|symptom|product|good|ingredient|label|syndrome|prescription|article"
        r"|medication|acupoint|(adverse[ _]?)(event|reaction))s?([ _.-]?(name|description|term))?"
        r"|formula|class|diagnosis|disease|target|outcome|y|basket|description"
        r"|(ae|cm|mh|preferred)[ _]?(term|trt|decod))"
        r"|(不良(反应|事件)|穴位)(名称)?"
        r"|处方|组成|药物组成|方剂组成|药名|(药物|药品|中药|症状|商品)(名称?)?|证型|证候|诊断|标签|类别"
    ),
    "code": r"(?i:(.*[ _.-])?(code|zip|postcode|fips|icd\w*|sku)"
    r"|(item|product|article|movie|book|drug|herb|symptom|stock)[ _.-]?(id|no\.?))"
    r"|.*[a-z]Code|.*(代码|编码|邮编)|行政区划|(药品|药物|商品)(编号|ID)",
    "term": (
        r"(?i:(syndrome|pattern|symptom|diagnosis|disease|herb|drug|treatment|therapy|label|class"
        r"|category|type|group|arm)[ _.-]?(id|no\.?))"
        r"|(证型|证候|症状|诊断|疾病|病种|治法|类别|分组|组别|药物)(编号|序号|I[Dd])"
    ),
    "occasion": r"(?i:(visit|wave|week|round|timepoint)([ _.-]?(no\.?|number))?|redcap_\w+)"
    r"|诊次|就诊次数",
    "provider": (
        r"(?i:.*(doctor|physician|nurse|hospital[ _]id|site|cent(er|re)|clinic|ward|store).*)"
        r"|.*(医[生师院]|科室).*|" + _STAFF
    ),
    "class": r"(?i:(.*[ _.-])?(class|label|target|cluster|species|category|type)|group|region"
    r"|channel)|类别|标签|分类|类型|组别",
    "serial": (
        r"(?i:(.*[ _.-])?(date|timestamp|rank|ranking)|month|rep(licate)?|block|batch|treatment)"
        r"|(?i:(sub)?plot|quadrat|transect)|.*(日期|排名|名次|位次)|月份?|处理|重复|区组|批次|样[地方]号?"
    ),
    "age": r"(?i:age\b.*)|年龄.*",
    "of event": r"(?i:(is[ _]?)?serious.*|ae(ser|rel|ongo)|related.*|ongoing|resolved)|是否严重.*",
    "clock": r"(?i:day|hour|minute)|[日时]",
    "unit": r"(?i:units?)|(计量)?单位",
    "year": r"(?i:.*(year|yr).*)|.*年[份度]?",
    "amount": (
        r"(?i:dose|dosage|amount|quantity|qty|units|count|present|value)[ _]?\d*"
        r"|([剂用数]量|有无|是否)\d*([(（].*)?"
    ),
    "time": r"(?i:(.*[ _.-])?(year|month|date|day|time|timestamp))|.*(年份|年度|月份|日期|时间)|年",
    "place": (
        r"(?i:(site|station|province|state|city|town|county|country|region|area|district|river"
        r"|lake|plot|place|location|gene|species)([ _.-]?name)?)"
        r"|.*(地区|省份|城市|站点|断面|区域|国家|基因)(名称)?"
    ),
    "total": (
        r"(?i:(grand )?totals?|sum|count|mean|average|percent(age)?)[:：]?"
        r"|合计|总计|总和|平均值?|均值|百分比|频[率次数]|构成比|权重|综合评[价判](结果)?"
        r"|(?i:median|m(in|ax)imum|std?\.? ?dev\.?|standard (deviation|error))"
        r"|标准[差误]|标准偏差|方差|中位数|最[大小]值|(变异系数|极差|偏度|峰度)(\W*%\W*)?"
        r"|(?i:(detection )?limits?|lo[dq])|(标准)?限值|标准值|(最低|方法)?检出限"
    ),
    "statistic": r"(?i:n|%|s\.?[de]\.?|sem|std|cv|variance|m(in|ax)|range)[:：]?|例数",
    "summary": r"(?i:.*\b(mean|average|avg|total|overall)\b.*)|.*(均值|平均|[合总小]计).*",
    "subtotal": r"(?i:sub[ -]?total|total|mean|average)|[合总小]计|平均值?|均值",
    "sum": (
        r"(?i:(.*[ _.-])?(total|sum|score|count)|all)"
        r"|合计|总[计和]|.*([总得积]分|总数)|(症状|药?味|[合并发]+症|疾病)数"
    ),
}
_COMPILED = {kind: regex(pattern) for kind, pattern in _PATTERNS.items()}


@lru_cache(maxsize=2**14)
def _kinds(name: Name) -> frozenset[str]:
    if not isinstance(name, str):
        return frozenset()
    return frozenset(kind for kind, pattern in _COMPILED.items() if pattern.fullmatch(name))


def suggests(name: Name, *kinds: str) -> bool:
    """Tell whether a column's name suggests any of these kinds of content."""
    return not _kinds(name).isdisjoint(kinds)


def is_usual_heading(cell: str) -> bool:
    """Tell a word that is far likelier to head a column than to stand in one."""
    return suggests(cell, "id", "name", "items", "code", "place", "time")
