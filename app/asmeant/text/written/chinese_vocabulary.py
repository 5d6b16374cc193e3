"""The Chinese words that tell what a numeral beside them means."""

import re

from asmeant.text.words import HAN
from asmeant.text.written.vocabulary import either

DIGITS = "零〇幺一二三四五六七八九"
NUMERAL = f"[{DIGITS}两十百千万亿兩萬億]"
_NUMBER = f"(?:{NUMERAL}|[0-9])+"
_END = f"(?:[^{HAN}0-9]|$|[的了吧吗呢啊])"

_IDIOMS = either(
    "[统唯之同逐单专初高大]一(?![米点百千万亿]) 万一 双十[一二] (?:张三|李四|王五|赵六)(?=点) "
    "三三两两 (?<![号码是为])七七八八 三六九等 三十而立 十万火急 十万八千里 三百六十行 三十六计 七十二变 十八般 "
    "五十步笑百步 一百八十度大 八九不离十 十万个为什么 二十四节气 大年三十 年三十(?![^晚夜那的，。]) 十二生肖 "
    "十二指肠 十三[陵香] 十四行诗 十里八 十年[寒树] 三分钟热度 十天半 一元[一二]次 二元[一对] 三伏 "
    "一[百千万]个(?:[放不]|小心|愿意) 十二分(?!钟) 十字 三寸[不之] 唐诗三百 一千零一夜 五十音 三十年河[东西] "
    "个二百五(?!十) [两三]点一线 一点一[点滴撇横] 三下五除二 三七二十一 十二万分 十一(?=期间|假期|长假|黄金周) "
    r"十(?P<counted>[^点月万亿])八(?P=counted) 一千道一万 退一万步 八百[年辈]子?(?=[没前都不]) "
    "十分(?=钟[爱情意]) 一目十行 十八层地狱 二十四孝 十项全能 "
    "一分一秒 五月天(?!气) 三折叠 一号人物 (?<=[小下])一号(?![线楼口])"
)
_LUNAR_DATE = rf"[农阴]历{NUMERAL}{{1,2}}月初?{NUMERAL}*|[正腊]月初?{NUMERAL}+|八月十五(?![号日])"
_FEAST_DAY = "二月二|三月三|五月五|七月七|九月九"
_WEEKDAY = r"(?:周|星期|礼拜)[一二三四五六](?:(?![十百千万]|小时|分钟|公里)|(?=十[一二]?点))"
NOT_NUMBERS = f"{_IDIOMS}|{_LUNAR_DATE}|(?:{_FEAST_DAY})(?![号日十到至])|{_WEEKDAY}"

UNIT = re.compile(
    either(
        "元(?![素组件旦宵锂函]) 块钱 美元 美金 欧元 英镑 日元 港币 公里 千米 厘米 公分 微米 纳米 米 英寸 英尺 "
        "英里 寸 公斤 千克 微克 克 斤 吨 微升 升 毫[米克升秒伏安] 摄氏度 度 分钟 秒 小时 个小时 岁 周岁 平方 "
        "平米 立方 像素 千瓦 千卡 瓦 伏 赫兹 兆 号 楼 单元 车厢 个百分点 折 月(?![饼亮]) 路[车公] 个工作日 "
        r"\x20?(?:[DSVW]|[KMGT]B?|[KMG]?Hz)(?![A-Za-z])"
    )
)
"""After these, even a small number is written in digits."""
UNIT_OF_ONE = re.compile(rf"[号楼米克吨]|元(?!化)|块钱|公[里斤]|[毫厘]|月(?:份|[底初中]|{NUMERAL}+[号日])")
MEASURE = re.compile(
    "[个位名人口次遍趟天日周年月页行列条张本份件台辆家套间层栋幢室箱瓶盒袋杯只支双根颗粒片篇章节题道句字"
    "首集期届轮场局组批笔单项种类款倍级档站路桌床座排块毛亩斤多余帧核步圈棵门所户例股码版"
    "串碗盘罐桶卷册枚朵幅架艘匹株顿票段班封处]|晚(?!上)|部(?!分)|回(?![家来去老])|包(?![邮括含])|平(?![时常安])"
    "|世纪|分(?!之)|端口|房间|小节|学分|积分|公顷|光年|左右|出头|以[上下内]"
)
"""After these, a number from ten up is."""
PLAIN = re.compile(
    rf"(?:第|零下|[上中下]午|[早晚]上|[年月点早晚近约前满]|{NUMERAL})*\|"
    rf"(?:[多余来半点代份钟前后内间整时初底线]|{NUMERAL}|{UNIT.pattern}|{MEASURE.pattern})*小?"
)
"""What stands before and after a mere amount, with a bar for the numeral. It may end halfway through 小时."""
VALUE_BEFORE = re.compile(
    r"(?:[到至成为是约共了要剩宽高长深考从才价费款额金薪租花付卖充赚亏欠涨降满减]|超过|[大小等低高]于|最[多少]|默认"
    r"|预算|工资|[人平]均|[A-Za-z] ?)$"
)
PRICED_BY = re.compile("个月|小时|[晚夜天年平位人次节套盒瓶份张杯]")
"""After 五千一, these show that the 一 means "each"."""
VALUE_AFTER = re.compile(
    rf"[^{HAN}]|$|[的了吧吗呢啊就和或到至还也都是加减乘除之太够能整]|可以|不[够行到]|包邮|一(?:{PRICED_BY.pattern})"
)
DEGREES_BEFORE = re.compile("(?:[温度负到至]|零[上下]|[升降高低调差转]了?|只有)$")
DEGREES_AFTER = re.compile(f"{VALUE_AFTER.pattern}|[电角多]|左右|以[上下内]")
LABEL = re.compile(r"(?:[号码]|端口|版本|分机|房间|尾数|[A-Z])[是为]? ?$")
SETTING = re.compile(r"(?:[设改调][置整]?[成为到]|等于|默认是?|版本是?|[升降]级?到|(?<![A-Za-z])[A-Z] ?)$")
VERSION = re.compile(r"(?:版本[是为]?|[升降]级?到|[A-Za-z]) ?$")

_SUM = "(?:加上?|减去?|乘以?|除以|比|等于)"
_SUM_END = f"(?:{_END}|{_SUM}|[赢输战获领])"
_PRICES = f"¦块{_NUMBER}[毛角] {_NUMBER}块¦[毛角] ¦毛{_NUMBER}{_END} {_NUMBER}毛¦{_END}"
_TIMES = (
    f"¦分{_NUMBER}秒 ¦时(?!十分){_NUMBER}分 {_NUMBER}(?:(?<!一)时|点[差过])¦分 差¦分{_NUMBER}点 "
    f"{_NUMBER}日¦时 {_NUMBER}月¦(?:{_END}|[到至]{_NUMBER})"
)
_PLACES = (
    f"(?:{_NUMBER}[楼栋幢]|小区)¦(?:单元|[栋幢](?!楼)) ¦(?:[栋幢]|单元){_NUMBER}(?:单元|室|{_END}) "
    f"¦[车排]{_NUMBER}[排号座A-F](?!人) {_NUMBER}[车排]¦[排座] "
    f"¦杠{_NUMBER}(?:{_END}|[室房杠]) {_NUMBER}杠¦(?:{_END}|[室房])"
)
_SUMS = f"¦(?!加十){_SUM}{_NUMBER}{_SUM_END} (?<![周第统万]){_NUMBER}{_SUM}¦{_SUM_END} (?:扣了?|得了)¦分{_END}"
_VALUES = f"(?:请按|回复|输入|返回|[乘除]以|(?:[值数率量号码]|答案|结果)[是为]|[是为于回]负)¦(?:{_END}|键)"
_CODES = (
    rf"¦核{_NUMBER}\x20?G "
    r"(?<![A-Za-z])[A-Z]\x20?¦(?:[层座栋区]|口(?!气)|级(?![棒跳])|航站|高速|出口|页面|问题|故障)"
)
FRAMES = re.compile(either(f"{_PRICES} {_TIMES} {_PLACES} {_SUMS} {_VALUES} {_CODES}"))
"""Where any numeral, marked ¦, is written in digits."""
AFTER_NAME = re.compile(rf"[A-Za-z] ?¦{_END}|(?<![A-Za-z])[A-Z] ?¦(?!{MEASURE.pattern})")
"""As in GPT四 and A四纸."""

DAY_PART = re.compile(
    r"(?:[上中下]午|[早晚]上|凌晨|傍晚|夜里|半夜|[今明昨每][天早晚]|后天|[周期拜][一二三四五六日天末]"
    rf"|(?:{NUMERAL}|[0-9])[号日])的?$"
)
POINTS_BEFORE = re.compile(r"(?:[第这那有]|[以如][下上]|[提讲说]了|总结|包括|分为|补充|注意|做到|强调|记住|抓住|归纳)$")
POINTS_AFTER = re.compile(
    "点(?:[点儿几头击赞]|建议|意见|原因|要求|内容|理由|不同|需要|共识|体会|收获|看法|希望|感受|好处|区别|问题|注意)"
)
"""点 is also a point that one makes, and a verb."""
HOUR_BEFORE = re.compile(rf"(?:[改约定推睡等忙玩拖][到在]|提前到|推迟到|现在是?|{_NUMBER}点半?[到至])$")
HOUR_AFTER = re.compile(
    "见(?!解)|去(?![掉分理])|来(?![看说自讲源分])|走(?!下)|到(?!时)|开[会始门播]|[上下][班课]|出[发门]"
    "|集合|结束|起[床飞]|发车|放学|面试|睡|关门|有个?[会课]|的(?:[会课车票]|飞机|航班|[火动]车|高铁|电影|闹钟)"
)
"""Beside these, 两点 and 三点 are times of day."""
COMPARED = re.compile("[快慢早晚多少大小好有这那差近远低宜贵轻重]$")
"""Before 一点, these make it "a little"."""
