"""The headers of columns that say who someone is, or are otherwise about the person.

No such list can be complete, so privacy does not depend on it: a form's column is stored only if it
asks about a known stimulus. These headers serve to tell subjects apart, and to catch the commonest
mistakes when the setting `wide` takes all other columns for stimuli.
"""

import re
from collections.abc import Mapping

from kotokura.etl.tables.roles import header_key

# Any text with no opening quotation mark. In 「年齢」から連想する語, 年齢 is a stimulus.
_UNQUOTED = '[^「『"]*'
# The roles that identify a subject, the most reliable first. A pattern matches a whole key.
IDENTITIES = {
    "worker": "workers?|ワーカー|(?:mturk|amt|sona)(?:id)?"
    f"|{_UNQUOTED}(?:(?:worker|prolific|mturk|crowdworks|lancers|ワーカー|クラウドワークス"
    "|ランサーズ)の?(?:worker|user|ユーザー)?(?:p?id|名)).*",
    "address": "e?mail(?:address)?|username|e?メール|ユーザー名|recipientemail"
    f"|{_UNQUOTED}(?:メールアドレス|youre?mail).*",
    "student_number": f"student(?:id|number)|{_UNQUOTED}(?:学籍番号|学生番号).*",
    "name": "(?:recipient)?(?:full|first|given|last|family|sur|nick)?name"
    "|(?:participant|subject|student)name"
    f"|名前(?:[(].*[)])?|{_UNQUOTED}(?:お名前|氏名|your(?:full|first|last)?name).*",
}
_OTHERS = (
    "timestamp|(?:start|completion|lastmodified|end)(?:time|date)|submitted(?:at)?|id|ipaddress"
    "|ふりがな|フリガナ|(?:tele)?phone(?:number)?|dateofbirth|生年月日|携帯番号|住所|感想|母語"
    "|(?:total)?score|totalpoints|age|gender|sex|nativelanguage|comments?|remarks|consent|備考"
    "|(?:study|session|assignment|hit)id"
    "|タイムスタンプ|(?:開始|完了|最終変更)時刻|(?:回答|送信)日時|スコア|合計点数?"
    f"|{_UNQUOTED}(?:年齢|性別|電話番号|yourage|howold).*"
)
_ABOUT_PERSON = re.compile("|".join([*IDENTITIES.values(), _OTHERS]))


def is_about_person(header: str) -> bool:
    return bool(_ABOUT_PERSON.fullmatch(header_key(header)))


def identities(headers: Mapping[int, str]) -> dict[int, str]:
    """The role of each column that can tell people apart."""
    roles = {}
    for place, header in headers.items():
        key = header_key(header)
        matching = [role for role, pattern in IDENTITIES.items() if re.fullmatch(pattern, key)]
        if matching:
            roles[place] = matching[0]
    return roles
