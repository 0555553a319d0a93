import gzip

import pytest
from exports import read, table, zipped
from support import seconds, write

from learngraph import InputError
from learngraph.etl.read import read_input
from learngraph.etl.reading import Reading

CLEAN = "learner,resource,time,progress\n007,café,2026-01-31 14:05:00,0.5\nNA,résumé,2026-02-01 09:00:00,\n"
EXPECTED = [("007", "café", seconds(2026, 1, 31, 14, 5), 0.5), ("NA", "résumé", seconds(2026, 2, 1, 9), None)]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace("0.5", "0,5"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("café", ' "café" '),
        CLEAN.replace("\n", "\n\n,,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("0.5", "50%").replace(",\n", ",N/A\n"),
        CLEAN.replace("\nNA", "\nlearner,resource,time,progress\nNA"),
        CLEAN.replace("learner,resource,time,progress", "User ID,itemId,TIMESTAMP,Progress"),
        CLEAN.rstrip(",\n"),
        CLEAN.replace("time", "Date,Time").replace(" ", ","),
        gzip.compress(CLEAN.encode(), mtime=0),
        'Resource\n"Activity, spring term",,\n\n' + CLEAN,
        "sep=,\n" + CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-16-le"),
        CLEAN.replace("\nNA", "\n\ufefflearner,resource,time,progress\nNA"),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, content):
    assert read(tmp_path, content).tables["events"].select("learner", "resource", "time", "progress").rows() == EXPECTED


def test_chinese_in_gbk(tmp_path):
    content = "resource,title\nv1,数据结构与算法第一章\nv2,操作系统的进程管理\n".encode("gbk")
    assert read(tmp_path, content).tables["resources"]["title"].to_list() == [
        "数据结构与算法第一章",
        "操作系统的进程管理",
    ]


@pytest.mark.parametrize("text", ["Veë Résâ-Voçfürî", "柴龚铲琅", "Rimi 👩‍🎨 ✅"])
def test_good_utf8_is_never_taken_for_something_else(tmp_path, text):
    found = read(tmp_path, "resource,title\n" + "a,Plain words\n" * 40 + f"b,{text}\n")
    assert (found.tables["resources"]["title"][-1], found.notes) == (text, [])


def test_a_guessed_encoding_is_reported_and_can_be_overruled(tmp_path):
    assert "read as cp1252" in read(tmp_path, CLEAN.encode("cp1252")).notes[0]
    russian = "resource,title\na,Введение\n".encode("cp1251")
    assert read(tmp_path, russian, encoding="cp1251").tables["resources"]["title"].to_list() == ["Введение"]
    for encoding, message in (("ascii", "export.csv is not in the encoding ascii"), ("cyr", "no encoding called")):
        with pytest.raises(InputError, match=message):
            read(tmp_path, russian, encoding=encoding)


def test_a_row_of_totals_is_no_resource(tmp_path):
    found = read(tmp_path, "resource,title,duration\na,A,1\nTotal,,1\n")
    assert (found.tables["resources"]["resource"].to_list(), "total" in found.skipped[0]) == (["a"], True)
    assert len(read(tmp_path, "resource,title,duration\ntotal,Summing a list,1\n").tables["resources"]) == 1


def test_an_inch_mark_is_text(tmp_path):
    content = 'resource,title\na,The 5" disk\nb,"Two\nlines"\nc,The 3" disk\n'
    assert read(tmp_path, content).tables["resources"]["title"].to_list() == [
        'The 5" disk',
        "Two\nlines",
        'The 3" disk',
    ]


@pytest.mark.parametrize(
    ("name", "header", "table"),
    [
        ("a.csv", "user_id,item_id", "events"),
        ("a.csv", "user_id,item_id,correct", "answers"),
        ("a.csv", "learner,course", "enrolments"),
        ("a.csv", "resource,course,chapter", "resources"),
        ("a.csv", "chapter,course,title", "chapters"),
        ("a.csv", "course,presentation", "presentations"),
        ("resources.csv", "learner,resource", "events"),
        ("Resources (2).csv", "id,name", "resources"),
    ],
)
def test_a_table_is_told_by_its_columns(tmp_path, name, header, table):
    found = read(tmp_path, f"{header}\n{','.join('1' for _ in header.split(','))}\n", name)
    assert [name for name, frames in found.tables.files.items() if frames] == [table]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "events.csv",
            "learner,resourse\n1,2\n",
            "events.csv, line 1: .* events table, but has no column named resource. Not recognised: 'resourse'",
        ),
        ("a.csv", "learner,exercise,time\n1,2,\n", "answers table, but has no column named correct"),
        ("a.csv", "1,2\n3,4\n", "a.csv: no row names the columns"),
        ("a.csv", "", "a.csv: empty"),
        ("a.csv", "learner,resource\n", "no rows to load"),
        ("a.csv", "learner,resource,Learner\n1,2,3\n", "line 1: two columns are named learner"),
        ("a.csv", "Title\n\nuser,item,date\n1,2,2026-01-01\n\n1,2,soon\n", "line 6, column date: 'soon' is not a date"),
        ("a.csv", 'resource,text,duration\na,"x\ny",1\nb,z,long\n', "line 4, column duration: 'long'"),
        ("a.csv", "learner,resource\n1,2\n,3\n", "line 3, column learner: it is empty"),
        ("a.csv", "resource,title\na,Lists, and more\n", "line 2: more cells than the header has"),
        ("a.csv", "resource,title\na,Lists,,and more\n", "line 2: more cells than the header has"),
        ("a.csv", "resource,note,title\na,,Lists,,and more\n", "line 2: more cells than the header has"),
        ("a.csv", 'resource,title\na,b\nc,"Lists\nd,e\n', "line 3: a quote opens a cell"),
        ("a.csv", "learner,resource,time\n1,2,01/02/2026\n", "line 2, column time: '01/02/2026' could have .* --dates"),
        ("a.csv", "learner,resource\na,x\nresource,learner\ny,b\n", "line 3: another header"),
        ("a.csv", "learner,resource\na,x\nlearner,resource,time\nc,x,2026-01-01\n", "line 4: more cells"),
        ("a.csv", "learner,resource,time\n1,2,26-01-15\n", "could have the year or the day first"),
        (
            "a.csv",
            "learner,resource,progress\na,x,1\na,y,50\na,z,100\n",
            "line 3, column progress: '50' is not a share",
        ),
        ("a.csv", "learner,resource\n1.23457E+11,x\n", "line 2, column learner: .* rounded by a spreadsheet"),
        ("a.csv", "Name,Username,Video,Progress\nA Name,an1,v1,70%\n", "no column named learner"),
        ("a.csv", "user,course,unit,time\na,C,1,\na,C,2,\n", "several rows for each learner"),
        ("a.zip", b"PK\x03\x04 cut short", "a.zip cannot be opened as a zip"),
        ("a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"d.csv": CLEAN})})}), "c.zip is within 2 other archives"),
        ("a.xlsx", zipped({"xl/workbook.xml": "<x"}), "a.xlsx cannot be read as a workbook"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_is_named_with_its_place_and_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, name)


def test_bad_rows_are_skipped_on_request_and_reported(tmp_path):
    found = read(tmp_path, "learner,resource,clicks\n1,a,2\n1,b,many\n1,c,3\n", skip_bad_rows=True)
    assert found.tables["events"]["resource"].to_list() == ["a", "c"]
    assert "line 3, column clicks: 'many'" in found.skipped[0]


def test_folders_and_zips_are_searched_and_other_files_reported(tmp_path):
    write(tmp_path / "in/term", events="learner,resource 1,a", notes="just some words")
    (tmp_path / "in/README.md").write_text("learner,resource\n9,9\n")
    (tmp_path / "in/more.zip").write_bytes(zipped({"log.csv": "learner,resource\n2,b\n"}))
    found = read_input([tmp_path / "in"], Reading())
    assert sorted(found.tables["events"]["learner"]) == ["1", "2"]
    assert [line.split(":")[0].rsplit("/")[-1] for line in found.skipped] == ["README.md", "notes.csv"]


def test_no_address_is_kept_or_shown(tmp_path):
    found = read(tmp_path, "user,item,email\nA.B@example.org,1,x@example.org\na.b@example.org,2,\n192.0.2.7,3,\n")
    first, same, other = found.tables["events"]["learner"]
    assert first == same != other
    assert "example.org" not in str(found.tables["events"].rows()) + str(found.skipped)
    assert "192.0.2.7" not in other
    with pytest.raises(InputError, match="column time: an address is not a date"):
        read(tmp_path, "learner,resource,time\n1,2,a.b@example.org\n")


def test_a_persons_name_is_never_a_title_or_part_of_a_message(tmp_path):
    assert read(tmp_path, "Name,Course\nA Name,C\n").tables["courses"]["title"].to_list() == [None]
    with pytest.raises(InputError) as error:
        read(tmp_path, "A Name,video,2026-01-01\n", "events.csv")
    assert "A Name" not in str(error.value)
    found = read(tmp_path, "learner,resource,id\nfe80::1,x,who@example.org-17\nwho@host,x,\n")
    assert all(
        cell.startswith("anon-") for cell in [*found.tables["events"]["learner"], found.tables["events"]["id"][0]]
    )


def test_what_sql_and_r_write_for_nothing_is_nothing_in_optional_columns(tmp_path):
    found = read(tmp_path, "learner,resource,id,course,presentation\nNULL,NA,NA,NULL,\\N\n")
    assert found.tables["events"].select("learner", "resource", "id", "course", "presentation").rows() == [
        ("NULL", "NA", None, None, None)
    ]


def test_short_rows_and_a_missing_time_are_pointed_out(tmp_path):
    assert "1, the first on line 3" in read(tmp_path, "learner,resource,time\na,res123,2026-01-01\nb,res1").notes[0]
    assert read(tmp_path, 'learner,resource,time\na,"x,y",\nb,x,2026-01-01\n').notes == []
    assert "no time column" in read(tmp_path, "learner,resource\na,x\n").notes[0]


def test_an_item_may_have_a_row_for_each_concept(tmp_path):
    found = read(tmp_path, "resource_id,concept_id\nx,k1\nx,k2\ny,\n")
    assert found.tables["resources"]["concepts"].to_list() == [["k1", "k2"], ["k1", "k2"], None]


def test_links_are_followed_once_and_a_broken_one_is_an_error(tmp_path):
    folder = write(tmp_path / "in", a="learner,resource 1,a")
    (folder / "more").symlink_to(write(tmp_path / "elsewhere", b="learner,resource 2,b"))
    (folder / "loop").symlink_to(folder)
    assert len(read_input([folder], Reading()).files) == 2
    (folder / "gone.csv").symlink_to(tmp_path / "nothing")
    with pytest.raises(InputError, match="gone.csv cannot be read"):
        read_input([folder], Reading())


def test_an_encoding_is_not_forced_on_utf8(tmp_path):
    assert read(tmp_path, "resource,title\na,Москва\n", encoding="cp1251").tables["resources"]["title"][0] == "Москва"


def test_columns_can_be_named_and_a_named_one_beats_a_known_name(tmp_path):
    content = "Matrícula;User;Objeto\n1;x;a\n"
    found = read(tmp_path, content, columns={"learner": "MATRÍCULA", "resource": "objeto"}, course="C", prefix="p:")
    assert table(found, "events", "learner resource course") == [("p:1", "p:a", "p:C")]
    for columns, message in (({"Objeto": "resource"}, "No table has a column 'Objeto'"), ({"time": "Dia"}, "'Dia'")):
        with pytest.raises(InputError, match=message):
            read(tmp_path, CLEAN, columns=columns)
