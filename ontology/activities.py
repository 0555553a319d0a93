"""Which xAPI activities are course material. The reader and the migration of stored graphs share this rule."""

import re
from enum import Enum, auto
from functools import lru_cache


class ActivityKind(Enum):
    MATERIAL = auto()
    QUESTION = auto()
    COURSE = auto()
    NON_MATERIAL = auto()
    """A person's text or record, or a part of the platform. Its id and text are never stored."""
    AMBIGUOUS = auto()
    """Its URL reads like a person's record. Only a catalogue can show it to be material."""
    UNKNOWN = auto()
    """Neither its type nor its id says anything, so the statement's verb decides."""


MOODLE_MODULE = re.compile(r"/mod/(\w+)/view\.php\?id=\d+$")
MOODLE_COURSE = re.compile(r"/course/view\.php\?id=(\d+)$")
H5P_SUBCONTENT = re.compile(r"[?&]subContentId=")
_MOODLE_MODULES_WITHOUT_PAGE = {"label", "subsection", "qbank"}
_MOODLE_RECORD = re.compile(
    r"/mod/\w+/(?!view\.php)\w+\.php|/mod/\w+/view\.php[^#]*(?:#|[?&](?:action|userid|hook|rid)=)|/mod/wiki/view\.php\?pageid="
    r"|/(?:admin|badges|blog|calendar|course|grade|group|login|message|my|notes|report|search|user)/(?:\w+/){0,2}"
    r"(?:index|view|edit|profile|user|overview|resources|completion|management|section)\.php"
    r"|/review\.php\?attempt=|/question/bank/|/message\?id="
    r"|/pluginfile\.php/\d+/(?:user/|assign(?:submission|feedback)_|\w+/(?:attachment|post|entry|submission|response))"
)
_RECORD_URL = re.compile(
    r"(?i)^[^/]*(?://[^/]+|urn:[^:]+).*[/:?&#]"
    r"(?:(?:attempt|comment|group|message|note|post|profile|review|submission|thread|user)s?|repl(?:y|ies))"
    r"(?:[-/:=]|\?id=)[-0-9a-f]*\d[-0-9a-f]*/?$"
)
_PERSONAL_URL = re.compile(
    r"(?i)^https?://[^/]+(?:/(?:conversations|inbox|login|messages|profiles?|search|u|users)(?:/[^/?#]*)?/?(?:[?#]|$)"
    r"|/groups/\d+/|/courses/[^/]+/(?:grades|progress|users)/?(?:[?#]|$)"
    r"|(?:/[^/?#]*)*?/(?:attempt|conversation|message|profile|submission|user)s?/(?=[-a-f]*\d)[-0-9a-f]+(?:[/?#]|$))"
)
"""Takes precedence over a material type, as a sender of page views gives every URL the type `page`."""

# Types are matched by their ending, which is the noun: a `post-test` is a test, and a `video-comment` a comment.
_NON_MATERIAL_TYPE = re.compile(
    r"(?:message|e?-?mail|(?<!key)note|annotation|highlight|bookmark|reply|post|comment|discussion|thread|forum-?topic"
    r"|conversation|tweet|entry|wiki-?page|journal|diary|portfolio|reflection|essay|profile|person|user|account"
    r"|attempt|submission|response|answer|(?<!p)review|slot|feedback|grade|rating|report|badge|certificate"
    r"|lesson-session|scorm-content-object|solution|supplemental-info|hint|label|section|block|group|team|cohort"
    r"|(?<!web)site|lms|system|platform|application|dashboard|category|program|criteria|objective|calendar[-a-z]*)$"
    r"|(?:message|comment|replie|attempt|submission|post)s$|(?:chat|inbox|notification)s?$"
    r"|^(?:private|personal|user|learner|student|profile|message)[-_]"
)
_QUESTION_TYPE = re.compile(r"(?:interaction|question|problem)$")
_MATERIAL_TYPE = re.compile(
    r"(?:page|book|chapter|lesson|module|unit|lecture|tutorial|article|document|file|resource|collection|folder|link"
    r"|url|media|video|audio|podcast|image|slide|slide-?deck|presentation|simulation|game|lab|sco|exercise|assessment"
    r"|quiz|test|exam|assignment|workshop|survey|poll|forum|wiki|glossary|database|chat-channel|meeting|webinar)$"
)


@lru_cache(maxsize=1 << 14)
def classify_activity(activity_id: str, type_name: str | None) -> ActivityKind:
    """Classify by `type_name`, the lower-case last segment of the type's IRI, and by the URL in `activity_id`.

    Moodle's URLs take precedence, because its plug-in gives one type to unlike things: `feedback` is both a module and
    a teacher's comment, and `course` is also a content package.
    """
    type_name = type_name or ""
    module = MOODLE_MODULE.search(activity_id)
    if _QUESTION_TYPE.search(type_name) and not (module and module[1] == "choice"):  # a Choice module is a poll
        return ActivityKind.QUESTION
    if module:
        is_record = module[1] in _MOODLE_MODULES_WITHOUT_PAGE or type_name.endswith(("attempt", "submission", "reply"))
        return ActivityKind.NON_MATERIAL if is_record else ActivityKind.MATERIAL
    if type_name == "course" or MOODLE_COURSE.search(activity_id):
        return ActivityKind.COURSE
    if type_name == "face-to-face-discussion":
        return ActivityKind.MATERIAL
    if _NON_MATERIAL_TYPE.search(type_name) or _MOODLE_RECORD.search(activity_id):
        return ActivityKind.NON_MATERIAL
    if _PERSONAL_URL.search(activity_id):
        return ActivityKind.AMBIGUOUS
    if _MATERIAL_TYPE.search(type_name):
        return ActivityKind.MATERIAL
    return ActivityKind.AMBIGUOUS if _RECORD_URL.search(activity_id) else ActivityKind.UNKNOWN


def extract_host(url: str) -> str | None:
    """Return the lower-case host of an http or https URL, without `www.`."""
    match = re.match(r"(?i)https?://(?:[^/@]*@)?(?:www\.)?([^/:?#]+)", url)
    return match and match[1].lower()
