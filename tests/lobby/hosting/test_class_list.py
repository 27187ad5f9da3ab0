import pytest

from lobby.server.db.database import HostError
from lobby.server.hosting.class_list import read_class_list
from lobby.server.hosting.enrolment import with_account_names

CLASS = ["Jose_Garcia", "Zoe_Muller", "Siobhan_OBrien"]
HALVES = "José,García\nZoë,Müller\nSiobhán,O'Brien\n"
WHOLE = HALVES.replace(",", " ")


@pytest.fixture
def names(tmp_path):
    def read(content, columns=(), encoding=None):
        path = tmp_path / "class.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        people = read_class_list(path, columns, encoding).people
        return [person.username for person in with_account_names(people, set())]

    return read


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    ("encoding", "end"),
    [
        *(("utf-8", "\n"), ("utf-8", "\r"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")),
        *(("cp1252", "\r\n"), ("cp1252", "\n"), ("mac-roman", "\r")),
    ],
)
def test_every_usual_way_to_save_it_gives_the_same_names(names, encoding, delimiter, end):
    for header in ("", "Prénom,Nom\n"):
        text = (header + HALVES).replace(",", delimiter).replace("\n", end)
        assert names(text.encode(encoding)) == CLASS


@pytest.mark.parametrize(
    ("text", "encoding", "accounts"),
    [
        (WHOLE, "cp850", CLASS),
        (WHOLE, "mac-roman", CLASS),
        (WHOLE, "utf-16-be", CLASS),
        ("Иван Петров\nЮлия Шилова\n", "cp1251", ["Ivan_Petrov", "Yuliya_Shilova"]),
        ("Łukasz Wałęsa\nZofia Żółć\n", "cp1250", ["Lukasz_Walesa", "Zofia_Zolc"]),
        ("山田 太郎\n", "cp932", ["ShanTian_TaiLang"]),
    ],
    ids=range(6),
)
def test_any_other_encoding_is_refused_until_it_is_named(names, text, encoding, accounts):
    with pytest.raises(HostError, match="give its --encoding"):
        names(text.encode(encoding))
    assert names(text.encode(encoding), encoding=encoding) == accounts


@pytest.mark.parametrize(
    "text",
    [
        WHOLE,
        "Name\nGarcía, José\nMüller, Zoë\nO'Brien, Siobhán\n",
        "José García\nMüller, Zoë\nSiobhán O'Brien ⭐\n",
        "Student name\n" + WHOLE,
        "Class 7b\n\nName\n" + WHOLE + "\n\n",
        "sep=|\nFirst name|Last name\n" + HALVES.replace(",", "|"),
        'Name\n"García, José"\n"Müller, Zoë"\n"O\u2019Brien, Siobhán"\n',
        "1;7b;José García;j@x.example\n2;7b;Zoë Müller;z@x.example\n3;7b;Siobhán O'Brien;\n",
        "7b,,\nNo.,Surname,Forename\n1,García,Jose\u0301\n,,\n2,Müller,Zoë\n3,O'Brien,Siobhán",
    ],
)
def test_every_usual_layout_gives_the_same_names(names, text):
    assert names(text) == CLASS


def test_namesakes_are_numbered_and_long_names_lose_their_middle(names):
    long = "Maximiliana Josefina Wolkenstein\n"
    assert names("Sam Lee\nsam lee\nSam Lee2\nAna María de la Cruz Ortiz\n" + long * 2) == [
        *("Sam_Lee", "sam_lee3", "Sam_Lee2", "Ana_Ortiz"),
        *("Maximiliana_Wolkenst", "Maximiliana_Wolkens2"),
    ]


def test_a_column_of_usernames_or_the_hosts_choice_decides(names):
    text = "Name,Username,Team\nAda Lovelace,ada.l@school.example,Owls\nBob Ray,,Bats\n"
    assert (names(text), names(text, ["c"])) == (["ada_l", "Bob_Ray"], ["Owls", "Bats"])


def test_a_pupil_whose_surname_is_a_heading_is_a_pupil(names):
    assert names("Ada,Lovelace\nJulia,Child\n") == ["Ada_Lovelace", "Julia_Child"]
    assert names("Julia,Child\nAda,Lovelace\n") == ["Julia_Child", "Ada_Lovelace"]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        ("", "lists nobody"),
        ("Name\n", "lists nobody"),
        ("Chess club\n\n" + WHOLE, "Row 1 may be a title"),
        ("Chess club\n" + HALVES, "Row 1 may be a title"),
        (b"PK\3\4", "workbook"),
        ("Name,Class\nAda,7b\n,7b\n", "Row 3 has no name"),
        ("Name\nAda\n?\n", "Row 3: a name needs two"),
        ('Name\n"Ada Lovelace\nBob Ray\n', "Row 2 .* quotation mark"),
        ("1,2\n3,4\n", "No column looks like names"),
        ("Ada\n" * 2001, "limit is 2000"),
    ],
    ids=range(10),
)
def test_what_cannot_be_read_for_sure_is_refused_with_its_cause(names, content, why):
    with pytest.raises(HostError, match=why):
        names(content)
