"""Made-up exports, laid out as each platform writes them. `PERSON`, `MAIL` and `HOST` must never be stored."""

import csv
import io
import json
import tarfile
import zipfile
from xml.sax.saxutils import escape

import xlsxwriter

from learngraph.etl.read import read_input
from learngraph.etl.reading import Reading

PERSON, MAIL, HOST = "Givenname Familyname", "someone@example.org", "203.0.113.7"
HEADINGS = "Time,User full name,Affected user,Event context,Component,Event name,Description,Origin,IP address"
COURSE_PAGE = "Course: Plant biology"


def save(folder, name, content):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def read(folder, content, name="export.csv", **reading):
    return read_input([save(folder, name, content)], Reading(**reading))


def table(found, name, columns):
    return found.tables[name].select(columns.split()).rows()


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz", compresslevel=1) as archive:
        for name, content in members.items():
            content, member = content if isinstance(content, bytes) else content.encode(), tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def workbook(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "yyyy-mm-dd hh:mm", "strings_to_urls": False}) as book:
        for name, lines in sheets.items():
            sheet = book.add_worksheet(name)
            for at, line in lines.items() if isinstance(lines, dict) else enumerate(lines):
                sheet.write_row(at, 0, line)
    return data.getvalue()


def did(user, deed, time="13/01/26, 09:00", context=COURSE_PAGE):
    return [time, PERSON, "-", context, "System", "Event", f"The user with id '{user}' {deed}.", "web", HOST]


def viewed(user, module, time="13/01/26, 09:00", title=None, kind="page"):
    deed = f"viewed the '{kind}' activity with course module id '{module}'"
    return did(user, deed, time, f"Page: {title or f'Page {module}'}")


def entered(user, course=7, time="13/01/26, 08:00"):
    return did(user, f"viewed the course with id '{course}'", time)


def edited(user, module=11):
    return did(user, f"updated the 'page' activity with course module id '{module}'", context=f"Page: Page {module}")


def log(lines, headings=HEADINGS, without=(), separator=","):
    text = io.StringIO()
    kept = ([cell for at, cell in enumerate(line) if at not in without] for line in (headings.split(","), *lines))
    csv.writer(text, delimiter=separator).writerows(kept)
    return text.getvalue()


def statement(id=None, learner="a", verb="experienced", about="urn:video", time="2026-01-13T09:00:00Z", **more):
    course = {"id": "urn:course", "definition": {"type": "http://adlnet.gov/expapi/activities/course"}}
    return {
        **({"id": id} if id else {}),
        "actor": {"name": PERSON, "account": {"homePage": "https://example.org", "name": learner}},
        "verb": {"id": f"http://adlnet.gov/expapi/verbs/{verb}"},
        "object": {"id": about} | ({"objectType": "StatementRef"} if verb == "voided" else {}),
        "context": {"contextActivities": {"parent": [course]}},
        "timestamp": time,
    } | more


def json_lines(statements):
    return "".join(json.dumps(each) + "\n" for each in statements)


def tags(**fields):
    return "".join(f"<{name}>{escape(str(text))}</{name}>" for name, text in fields.items())


def attempt(id, user, *outcomes, finished=1768300000):
    """Each outcome is a question's id and its last state."""
    answers = "".join(
        f'<question_attempt id="{id}{slot}">{tags(slot=slot, questionid=question, responsesummary=PERSON)}<steps>'
        f'<step id="1">{tags(sequencenumber=0, state="todo", timecreated=finished - 60)}</step>'
        f'<step id="2">{tags(sequencenumber=1, state=state, timecreated=finished + 9000)}</step></steps></question_attempt>'
        for slot, (question, state) in enumerate(outcomes, start=1)
    )
    usage = f'<question_usage id="{id}"><question_attempts>{answers}</question_attempts></question_usage>'
    return f'<attempt id="{id}">{tags(userid=user, timefinish=finished, preview=0)}{usage}</attempt>'


def backup(attempts=(), title="Leaves", hidden=1, closes=0, made=1768400000):
    """Course 7, from Moodle 4. 11 is a page, 12 a quiz, 13 a label, and 14 a book in a subsection. User 2 teaches."""
    activities = [(11, 21, "page"), (13, 21, "label"), (15, 22, "subsection"), (12, 22, "quiz"), (14, 23, "book")]
    listed = "".join(
        f"<activity>{tags(moduleid=id, sectionid=section, modulename=kind, title=kind, directory=f'activities/{kind}_{id}')}</activity>"
        for id, section, kind in activities
    )
    sections = "".join(
        f"<section>{tags(sectionid=id, title=id - 20, directory=f'sections/section_{id}', parentcmid=15 if id == 23 else '')}</section>"
        for id in (22, 21, 23)
    )
    about = tags(
        backup_date=made, original_wwwroot="https://example.org/moodle", original_course_id=7,
        original_course_fullname="Plant biology", original_course_startdate=1767225600, original_course_enddate=0,
    )  # fmt: skip

    def question(id, version, text, kind="multichoice"):
        body = tags(parent=0, name="Q", questiontext=text, generalfeedback="<p>See the page.</p>", qtype=kind)
        return f'<question_versions id="{id}">{tags(version=version)}<questions><question id="{id}">{body}<tags><tag id="1">{tags(rawname="Stomata")}</tag></tags></question></questions></question_versions>'

    entries = {31: question(42, 2, "<p>What lets gas in?</p>") + question(41, 1, "Old"), 32: question(43, 1, "Why?")}
    entries[33] = question(44, 1, "Read on.", "description")
    bank = "".join(f'<question_bank_entry id="{id}"><question_version>{each}</question_version></question_bank_entry>' for id, each in entries.items())  # fmt: skip
    slot = f'<question_instance id="1"><question_reference id="1">{tags(questionbankentryid=31)}</question_reference></question_instance>'
    later = json.dumps({"op": "&", "c": [{"type": "date", "d": ">=", "t": 1767312000}]})
    roles = {3: "editingteacher", 5: "student"}
    chapters = "".join(f"<chapter>{tags(title=name, content='<p>Xylem</p>', hidden=off)}</chapter>" for name, off in (("Up", 0), ("Draft", 1)))  # fmt: skip
    return {
        "moodle_backup.xml": f'<?xml version="1.0"?><moodle_backup><information>{about}<contents><activities>{listed}</activities><sections>{sections}</sections></contents></information></moodle_backup>',
        "course/course.xml": f"<course>{tags(summary='<p>Green things</p>')}</course>",
        "sections/section_21/section.xml": f"<section>{tags(number=1, name='Week 1: Photosynthesis', sequence='13,11', visible=1)}</section>",
        "sections/section_22/section.xml": f"<section>{tags(number=2, name='Transport', sequence='15,12', availabilityjson=later)}</section>",
        "sections/section_23/section.xml": f"<section>{tags(number=3, name='$@NULL@$', sequence='14', visible=1 - hidden)}</section>",
        "activities/page_11/page.xml": f"<activity><page>{tags(name=title, intro='$@NULL@$', content=f'<h1>Light</h1><p>Ask {MAIL}.</p><script>x()</script>')}</page></activity>",
        "activities/page_11/module.xml": f"<module>{tags(visible=1, availability='$@NULL@$')}</module>",
        "activities/quiz_12/quiz.xml": f"<activity><quiz>{tags(name='Check', timeopen=0, timeclose=closes)}<question_instances>{slot}</question_instances><attempts>{''.join(attempts)}</attempts></quiz></activity>",
        "activities/book_14/book.xml": f"<activity><book>{tags(name='Stems')}<chapters>{chapters}</chapters></book></activity>",
        "questions.xml": f'<question_categories><question_category id="1">{tags(name="Gas exchange")}<question_bank_entries>{bank}</question_bank_entries></question_category></question_categories>',
        "roles.xml": "<roles_definition>" + "".join(f'<role id="{id}">{tags(archetype=kind)}</role>' for id, kind in roles.items()) + "</roles_definition>",
        "course/roles.xml": "<roles><role_assignments>" + "".join(f"<assignment>{tags(userid=user, roleid=role)}</assignment>" for user, role in ((2, 3), (2, 5), (5, 5), (9, 5))) + "</role_assignments></roles>",
        "course/enrolments.xml": f"<enrolments><enrolment>{tags(userid=9, status=1, timestart=1767225600, timemodified=1768000000)}</enrolment></enrolments>",
        "users.xml": f"<users><user>{tags(firstname=PERSON, email=MAIL, lastip=HOST)}</user></users>",
        f"files/ab/{'ab' * 20}": "learner,resource\nnot,read\n",
    }  # fmt: skip


def cartridge(version="imsccv1p3", modules=True, canvas=True):
    def item(id, title, refers="", inner=""):
        return f'<item identifier="{id}" {refers and f"identifierref={refers!r}"}>{tags(title=title)}{inner}</item>'

    first = item("m1", "Unit 1: Tides", inner=item("i1", "The moon", "page") + item("i2", "A subheading"))
    second = item("m2", "Waves", inner=item("f", "Folder", inner=item("i3", "Tables", "link")))
    third = item("m3", "Currents", inner=item("i4", "Self-test", "quiz"))
    outline = f'<organization><item identifier="root">{first}{second}{third}</item></organization>' if modules else ""
    kinds = {"page": ("webcontent", "pages/the%20moon.html"), "link": ("imswl_xmlv1p1", "link.xml"), "quiz": ("imsqti_xmlv1p2/imscc_xmlv1p1/assessment", "quiz.xml"), "notes": ("webcontent", "Field notes.pdf"), "logo": ("webcontent", "logo.png")}  # fmt: skip
    resources = "".join(f'<resource identifier="{id}" type="{kind}"><file href="{href}"/></resource>' for id, (kind, href) in kinds.items())  # fmt: skip
    files = {
        "imsmanifest.xml": f'<manifest identifier="man1" xmlns="http://www.imsglobal.org/xsd/{version}/imscp_v1p1" xmlns:m="urn:lom"><metadata><m:lom><m:general><m:title><m:string>Oceans</m:string></m:title></m:general></m:lom></metadata><organizations>{outline}</organizations><resources>{resources}</resources></manifest>',
        "pages/the moon.html": "<html><head><title>Moon</title></head><body><p>It <b>p</b>ulls&nbsp;the sea.</p><p>Twice.</p></body></html>",
        "link.xml": '<webLink xmlns="urn:wl"><title>Tide tables</title><url href="https://example.org/tides"/></webLink>',
        "quiz.xml": f'<questestinterop xmlns="urn:qti"><assessment title="Test"><section><item ident="q1" title="Drift"><presentation><material>{tags(mattext="<p>Which way?</p>")}</material></presentation></item></section></assessment></questestinterop>',
        "Field notes.pdf": "%PDF",
    }  # fmt: skip
    if canvas:
        files["course_settings/course_settings.xml"] = '<course identifier="sea" xmlns="urn:canvas"/>'
        files["course_settings/module_meta.xml"] = (
            f'<modules xmlns="urn:canvas"><module identifier="m1"/><module identifier="m2"><items><item identifier="i3">{tags(workflow_state="unpublished")}</item></items></module>'
            f'<module identifier="m3">{tags(unlock_at="2026-02-01T08:00:00")}<prerequisites><prerequisite>{tags(identifierref="m1")}</prerequisite></prerequisites></module></modules>'
        )
    return files


GIFT = r"""// A comment
$CATEGORY: $course$/top/Algebra/In//equalities

// [tag:Signs]
::Order::[html]<p>Is 1 \= 2\: yes?</p>{F####Count them.}

Two is {
  ~more#No
  =less

} than \{3\}.

Just a remark.

$CATEGORY: $course$/top/Default for Maths
::Order::Write an essay.{}
"""
MOODLE_XML = """<?xml version="1.0" encoding="UTF-8"?>
<quiz>
<question type="category"><category><text>$course$/top/Fractions</text></category></question>
<question type="cloze"><name><text>Halves</text></name>
  <questiontext format="html"><text><![CDATA[<p>Half of 4 is {1:NUMERICAL:=2}.</p>]]></text><file encoding="base64">QUJD</file></questiontext>
  <generalfeedback format="html"><text>Divide &amp;amp; see.</text></generalfeedback><tags><tag><text>Division</text></tag></tags></question>
<question type="description"><name><text>Note</text></name></question>
<question type="not-yet-invented"><name><text>Odd</text></name><questiontext format="plain_text"><text>Is a &lt;b?</text></questiontext></question>
</quiz>"""
