"""The Chinese words that tell what a numeral beside them means."""

import re

from asmeant.text.words import HAN
from asmeant.text.written.vocabulary import either

DIGITS = "零〇幺一二三四五六七八九"
NUMERAL = f"[{DIGITS}两十百千万亿兩萬億]"

_IDIOMS = either(
    "[统唯之同逐单专初高大]一(?![米点百千万亿]) 万一 双十[一二] (?:张三|李四|王五|赵六)(?=点) "
    "三三两两 七七八八 三六九等 三十而立 十万火急 十万八千里 三百六十行 三十六计 七十二变 十八般 "
    "五十步笑百步 一百八十度大 八九不离十 十万个为什么 二十四节气 年三十(?![^晚夜那的，。]) 十二生肖 "
    "十二指肠 十三[陵香] 十四行诗 十里八 十年[寒树] 三分钟热度 十天半 一元[一二]次 二元[一对] 三伏 "
    "一百个[放不] 十二分(?!钟) 百分之百 十字 三寸[不之] 唐诗三百 一千零一夜 五十音 三十年河[东西] "
    "个二百五(?!十) 两点一线 一点一[点滴] 三下五除二 三七二十一 十二万分 十一(?=期间|假期|长假|黄金周)"
)
_LUNAR_DATE = rf"[农阴]历{NUMERAL}{{1,2}}月初?{NUMERAL}*|[正腊]月初?{NUMERAL}+|八月十五(?![号日])"
_WEEKDAY = r"(?:周|星期|礼拜)[一二三四五六](?:(?![十百千万]|小时|分钟|公里)|(?=十[一二]?点))"
NOT_NUMBERS = f"{_IDIOMS}|{_LUNAR_DATE}|{_WEEKDAY}"

UNIT = re.compile(
    either(
        "元(?![素组件旦宵锂函]) 块钱 美元 美金 欧元 英镑 日元 港币 公里 千米 厘米 公分 微米 纳米 米 英寸 英尺 "
        "英里 寸 公斤 千克 微克 克 斤 吨 微升 升 毫[米克升秒伏安] 摄氏度 度 分钟 秒 小时 个小时 岁 周岁 平方 "
        "平米 立方 像素 千瓦 千卡 瓦 伏 赫兹 兆 号 楼 单元 车厢 个百分点 折 月(?![饼亮]) 路[车公] "
        r"\x20?(?:[KMGT]B?|[KMG]?Hz)(?![A-Za-z])"
    )
)
"""After these, even a small number is written in digits."""
UNIT_OF_ONE = re.compile(rf"[号楼米克吨]|元(?!化)|块钱|公[里斤]|[毫厘]|月(?:份|[底初中]|{NUMERAL}+[号日])")
MEASURE = re.compile(
    "[个位名人口次遍趟回天日周年月页行列条张本份件台辆家套间层栋幢室箱包瓶盒袋杯只支双根颗粒片篇章节题道句字"
    "首集期届轮场局组批笔单项种类款倍级档站路桌床座排块毛亩斤多余帧核步圈棵门所户例股码版]"
    "|世纪|分(?!之)|端口|房间|小节|学分|积分|公顷|光年|左右|出头|以[上下内]"
)
"""After these, a number from ten up is."""
PLAIN = re.compile(
    rf"(?:第|零下|[上中下]午|[早晚]上|[年月点早晚近约前满]|{NUMERAL})*\|"
    rf"(?:[多余来半点代份钟前后内间整时初底线]|{NUMERAL}|{UNIT.pattern}|{MEASURE.pattern})*"
)
"""What stands before and after a mere amount, with a bar for the numeral."""
VALUE_BEFORE = re.compile(r"(?:[到至成为是约共了要剩宽高长深考从才]|超过|[大小等低高]于|最[多少]|默认|[A-Za-z] ?)$")
VALUE_AFTER = re.compile(rf"[^{HAN}]|$|[的了吧吗呢啊就和或到至还也都是加减乘除之]")
DEGREES_BEFORE = re.compile("(?:[温度负到至]|零[上下]|[升降高低调差转]了?|只有)$")
DEGREES_AFTER = re.compile(f"{VALUE_AFTER.pattern}|[电角多]|左右|以[上下内]")
LABEL = re.compile(r"(?:[号码]|端口|版本|分机|房间|尾数|[A-Z])[是为]? ?$")
SETTING = re.compile(r"(?:[设改调][置整]?[成为到]|等于|默认是?|版本是?|[升降]级?到|(?<![A-Za-z])[A-Z] ?)$")
VERSION = re.compile(r"(?:版本[是为]?|[升降]级?到|[A-Za-z]) ?$")

DAY_PART = re.compile(
    r"(?:[上中下]午|[早晚]上|凌晨|傍晚|夜里|半夜|[今明昨每][天早晚]|后天|[周期拜][一二三四五六日天末]"
    rf"|(?:{NUMERAL}|[0-9])[号日])的?$"
)
POINTS_BEFORE = re.compile(r"(?:[第这那有]|[以如][下上]|[提讲说]了|总结|包括|分为)$")
POINTS_AFTER = re.compile("点(?:[点儿几头击赞]|建议|意见|原因|要求|内容|理由|不同|需要)")
"""点 is also a point that one makes, and a verb."""
COMPARED = re.compile("[快慢早晚多少大小好有这那差近远低宜贵轻重]$")
"""Before 一点, these make it "a little"."""
