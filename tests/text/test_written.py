import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

import asmeant
from asmeant.text.words import join, split
from asmeant.text.written import written_forms


def written(text):
    return join(written_forms(split(text)).words)


CONVERTED_EN = """
We printed two thousand copies. | We printed 2,000 copies.
a hundred and five people came | 105 people came
It has two point five million users. | It has 2.5 million users.
Set the oven to three fifty. | Set the oven to 350.
We're in room three fifty. | We're in room 350.
a twenty-four-month contract | a 24-month contract
Set the retries to five. | Set the retries to 5.
It's due March third. | It's due March 3.
March third twenty twenty four | March 3, 2024
on the twelfth | on the 12th
the twenty second of May | the 22nd of May
a thirty second timeout | a 30 second timeout
on the third floor | on the 3rd floor
founded in nineteen oh eight | founded in 1908
in two thousand and five | in 2005
the nineteen sixties | the 1960s
three thirty p m | 3:30 PM
at 3 p m | at 3 PM
at 3:05 p m | at 3:05 PM
three p.m. today | 3 p.m. today
at nine fifteen | at 9:15
Dinner is at seven. | Dinner is at 7.
from two to three thirty p m | from 2 to 3:30 PM
twenty seven dollars and fifty cents | $27.50
fifteen point eight euros | €15.80
It cost seventeen pounds, ninety-eight pence. | It cost £17.98.
Two thousand and seventeen was good. | 2017 was good.
Send it to mark at example dot com. | Send it to mark@example.com.
It is sales at example dot com. | It is sales@example.com.
Go to slash home. | Go to /home.
four euros twenty | €4.20
ten dollars and two tickets | $10 and two tickets
It costs forty pounds. | It costs £40.
It weighs forty pounds. | It weighs 40 pounds.
five to ten dollars | $5 to $10
five to ten percent | 5 to 10%
between two hundred and three hundred | between 200 and 300
It's minus five degrees. | It's -5 degrees.
two and a half kilos | 2.5 kilos
a three eighths inch bolt | a 3/8 inch bolt
He's six foot two. | He's 6 foot 2.
zero point zero five percent | 0.05%
one in ten | 1 in 10
Read pages three and four. | Read pages 3 and 4.
version three point eleven point two | version 3.11.2
Python three eleven | Python 3.11
Call five five five, oh one three four. | Call 555-0134.
The code is double five three one. | The code is 5531.
on port eight thousand | on port 8000
gate B twelve | gate B12
gate b twelve | gate B12
A four seven | A47
seat twelve A | seat 12A
at four twelve Maple Street | at 412 Maple Street
one ninety two dot one sixty eight dot one dot forty | 192.168.1.40
192 dot 168 dot 1 dot 40 | 192.168.1.40
anna at example.com | anna@example.com
Email Anna at anna dot lee at example dot co dot u k. | Email Anna at anna.lee@example.co.uk.
Find us at example dot com. | Find us at example.com.
w w w dot example dot com slash help | www.example.com/help
h t t p s colon slash slash example dot com slash v two | https://example.com/v2
localhost colon eight oh eight oh | localhost:8080
Open main dot py. | Open main.py.
Look in slash var slash log. | Look in /var/log.
slash etc slash hosts | /etc/hosts
Rename it to user underscore id. | Rename it to user_id.
Check the dot env file. | Check the .env file.
Run it with dash dash dry dash run. | Run it with --dry-run.
a U S B stick | a USB stick
the a p i key | the API key
Call one eight hundred five five five one two one two. | Call 1-800-555-1212.
My number is two one two five five five oh one four eight. | My number is 212-555-0148.
plus forty four seven seven zero zero nine zero zero one two three | +447700900123
ten x faster for one point five k | 10x faster for 1.5k
a four oh one k | a 401k
ten eighty p, or nineteen twenty by ten eighty | 1080p, or 1920 by 1080
H two O | H2O
It was a dollar fifty. | It was $1.50.
a four twenty nine error | a 429 error
Press one for sales. | Press 1 for sales.
The default value is zero. | The default value is 0.
Move the meeting to three. | Move the meeting to 3.
Eight thirty is fine. | 8:30 is fine.
the twenty twenty five budget | the 2025 budget
"""

UNCHANGED_EN = """
One of them has two kids.
First, wait a second.
One day no one will come.
It was 25 dollars at 3 p.m. on March 3rd, or $1,200.50 at 3:30 PM.
Look at example sentences.
The docs are at example.com.
the dot com bubble
At one point two people left.
These results underscore the need for care.
I can't underscore that enough.
The outages underscore risks we knew of.
The red dot means it is recording.
Which one am I?
You may first want to check.
We watched Ocean's Eleven near the Seven Sisters.
Thanks a million, there are a thousand reasons.
a few hundred people
half past ten
The ferry leaves at ten to nine.
It costs three fifty to park.
two twenty dollar bills
twenty to thirty thousand
We split it fifty fifty.
two thirds of them
one or two minutes
after two or three tries
Testing, one two three.
Take vitamin D three times a day.
Last week five people left.
Book a room two days before.
my number one priority
It has one L.
Is it A or B?
The job is listed at example.com.
Prices at example.com are low.
It is cheaper at example.com.
They will slash home prices.
Experts underscore safety.
That is point two of the agenda.
It's a million dollar question.
Twelve Angry Men is good.
That's my two cents.
We'll build one now.
Nine times out of ten it works.
We knew from day one.
Hindsight is twenty twenty.
Come back at ten past.
Seven eleven is open.
Press one of the keys.
two x plus three
Send the call to three or four people.
"""

CONVERTED_ZH = """
下午三点半开会 | 下午3点半开会
周三三点十五 | 周三3点15
每周三十分钟 | 每周30分钟
统一十点出发 | 统一10点出发
二零二四年三月五号 | 2024年3月5号
一共三百五十元 | 一共350元
二十七块五 | 27块5
打九五折 | 打95折
预算三百万 | 预算300万
还剩两万六 | 还剩26000
百分之五到十 | 5%到10%
p值是零点零八 | p值是0.08
身高一米八五 | 身高1米85
零下五度 | 零下5度
九月底坐四号线 | 9月底坐4号线
五千克 | 5千克
一张三十元的券 | 一张30元的券
合同一点五万 | 合同1.5万
三到五分钟 | 3到5分钟
第二十三届 | 第23届
电话是幺三八零零幺三八零零零 | 电话是13800138000
版本三点十一点二 | 版本3.11.2
幺九二点幺六八点一点一 | 192.168.1.1
把max下划线retries改成五 | 把max_retries改成5
打开main点py | 打开main.py
发到zhang艾特example点com | 发到zhang@example.com
打开 notes dot txt 看看 | 打开 notes.txt 看看
会议改到两点了，三点开会 | 会议改到2点了，3点开会
一点到两点午休 | 1点到2点午休
八点零五出发 | 8点05出发
四月三十日十七时 | 4月30日17时
九零后和零零后 | 90后和00后
二十四小时内，三到五个工作日 | 24小时内，3到5个工作日
六块二毛，十二块三毛五，九块九包邮 | 6块2毛，12块3毛5，9块9包邮
五千一个月，三百八一晚 | 5000一个月，380一晚
一亿三千万 | 1亿3000万
增长负百分之二，达到百分之百 | 增长-2%，达到100%
幸福小区三栋一单元五零一 | 幸福小区3栋1单元501
七车八排，三杠二零五室 | 7车8排，3-205室
三、四号线 | 3、4号线
三分四十五秒 | 3分45秒
三加五等于八，三比二赢了 | 3加5等于8，3比2赢了
默认值是零，返回负一 | 默认值是0，返回-1
A四纸，T一航站楼，四S店，GPT四 | A4纸，T1航站楼，4S店，GPT4
一三八，一二三四，五六七八 | 13812345678
尾号七七八八 | 尾号7788
一二三四五六艾特qq点com | 123456@qq.com
https冒号斜杠斜杠三w点example点com | https://www.example.com
访问localhost冒号三千 | 访问localhost:3000
在斜杠var斜杠log下面 | 在/var/log下面
加上杠杠force，推到feature杠login | 加上--force，推到feature-login
打开周报点docx | 打开周报.docx
"""

UNCHANGED_ZH = """
我们一起等一下，就一个。
十分好，万一不行，千万别三心二意。
星期三来三四个人，住两三天。
十几个，几十个，二十几，七八折。
一五一十，十全十美，千千万万。
我有三点建议。
早一点三点到。
有一点半信半疑。
李四点了外卖。
五一三天假，十一的时候再去。
农历八月十五。
两百一个。
二十三十个，一百两百的。
三到五百。
三分之一。
他三度夺冠。
我看了《十二只猴子》和《Seventeen》。
大三元酒家，二十四史，九一八事变，二元论。
一點五，三十萬。
3点半，25元，80%。
下午一点事都没有，现在一点钱都没有。
从两点来看，再补充四点，聊到三点问题。
换小一号的，十块八块的。
退一万步说，我一万个不愿意。
大年三十，五月五，十一回家，一九九几年。
他十分钟爱这本书，觉得十分的好。
周一比周二忙，第一比第二强。
结果是一到家就睡。
方案A三天完成，小A五官端正。
请按一下，质量杠杠的。
帮我点txt。
"""


def lines(*blocks):
    return [line for block in blocks for line in block.strip().splitlines()]


@pytest.mark.parametrize(("said", "expected"), [line.split(" | ") for line in lines(CONVERTED_EN, CONVERTED_ZH)])
def test_spoken_forms_are_written_once(said, expected):
    assert written(said) == expected
    assert written(expected) == expected


@pytest.mark.parametrize("text", lines(UNCHANGED_EN, UNCHANGED_ZH))
def test_prose_and_doubtful_readings_stay(text):
    assert written(text) == text


def test_fixed_words_stay_and_end_a_number():
    words = [replace(word, fixed=index in (1, 2)) for index, word in enumerate(split("twenty five ten and thirty"))]
    assert join(written_forms(words).words) == "20 five ten and 30"


def test_nothing_crosses_a_line_break():
    assert written("twenty\nfive dollars\nmain dot\npy\n三十\n五元") == "20\n$5\nmain dot\npy\n30\n5元"


def test_a_form_reports_the_chunks_it_spans():
    words = [replace(word, chunk=index // 2) for index, word in enumerate(split("pay twenty five dollars now"))]
    refined = written_forms(words)
    assert [(word.text, word.chunk) for word in refined.words] == [("pay", 0), ("$25", 0), ("now", 2)]
    assert refined.repairs == [range(2)]


@pytest.mark.parametrize("unit", ["one ", "a b ", "x dot ", "oh ", "1 ", "九", "一点"])
def test_an_endless_run_is_left_alone(unit):
    text = (unit * 5000).strip()
    assert written(text) == text


def test_any_mix_of_words_keeps_what_is_round_it():
    pieces = [word.text + word.punct for word in split(" ".join(lines(CONVERTED_EN, UNCHANGED_EN, CONVERTED_ZH)))]
    generator = random.Random(0)
    for _ in range(1500):
        middle = " ".join(generator.choices(pieces, k=6))
        result = written(f"Before; {middle}; after")
        assert result.startswith("Before; ") and result.endswith("; after"), middle


def test_no_group_is_possessive_since_debian_12s_python_gets_that_wrong():
    sources = Path(asmeant.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if re.search(r"\)[*+?]\+", path.read_text(encoding="utf-8"))] == []
