import json
from pathlib import Path

import pytest

from docmill.errors import DocmillError
from docmill.validate.built_in import shapes_files
from docmill.validate.rdf_input import read_lines
from docmill.validate.validator import Validator

DAY = "2024-05-01T10:00:00+02:00"
PLACE = {"address": "Kaigata 1, Oslo"}
# Each type with just what it requires.
LEAST = {
    "Article": {},
    "BreadcrumbList": {
        "itemListElement": [
            {"position": 1, "name": "Boats", "item": "http://e/boats"},
            {"position": 2, "name": "Oars"},
        ]
    },
    "Course": {"name": "Rowing", "description": "For beginners."},
    "Dataset": {"name": "Tides", "description": "The height of the water. " * 3},
    "Event": {"name": "Regatta", "startDate": DAY, "location": PLACE},
    "FAQPage": {"mainEntity": {"name": "Why?", "acceptedAnswer": {"text": "For fun."}}},
    "JobPosting": {
        "title": "Cox",
        "description": "Steer.",
        "datePosted": DAY,
        "hiringOrganization": {"name": "Club"},
        "jobLocation": PLACE,
    },
    "LocalBusiness": {"name": "Boat hire", **PLACE},
    "Organization": {},
    "Product": {"name": "Oar", "offers": {"price": 19.5}},
    "Recipe": {"name": "Soup", "image": "http://e/soup.png"},
    "Review": {
        "author": {"name": "Mia"},
        "itemReviewed": {"name": "Oar"},
        "reviewRating": {"ratingValue": 4},
    },
    "VideoObject": {"name": "Race", "thumbnailUrl": "http://e/race.png", "uploadDate": DAY},
}
RELEASE = """@prefix s: <https://schema.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
s:Course a rdfs:Class . s:Webinar a rdfs:Class ; rdfs:subClassOf s:Course .
s:seats s:domainIncludes s:Course ; s:rangeIncludes s:Integer ."""


def validator(name, release=None):
    return Validator(shapes_files(name, Path(name)), release)


@pytest.fixture(scope="module")
def rich_results():
    return validator("rich-results")


@pytest.fixture
def check(project):
    def run(own, kind, properties, scheme="http"):
        node = {"@context": {"@vocab": f"{scheme}://schema.org/"}, "@type": kind, **properties}
        return own.validate("page", read_lines(project.write("a.jsonld", json.dumps(node))))

    return run


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize("kind", LEAST)
def test_required_properties_are_violations(check, kind, scheme):
    own = validator(kind)
    least = check(own, kind, LEAST[kind], scheme)
    assert (least.violations, least.shapes) == (0, {f"urn:docmill:shapes:{kind}": 1})
    assert bool(least.warnings) == (kind not in ("BreadcrumbList", "FAQPage"))
    for missing in LEAST[kind]:
        rest = {name: value for name, value in LEAST[kind].items() if name != missing}
        findings = check(own, kind, rest, scheme).findings
        [violation] = [one for one in findings if one["severity"] == "Violation"]
        assert missing in violation["message"]


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("Product", {"offers": {"price": "$19"}}),
        ("Product", {"aggregateRating": {"ratingValue": 4}}),
        ("Product", {"name": " "}),
        ("Event", {"startDate": "1 May 2024"}),
        ("Event", {"location": {"name": "Harbour"}}),
        ("FAQPage", {"mainEntity": {"name": "Why?"}}),
        ("Dataset", {"description": "Short."}),
        ("BreadcrumbList", {"itemListElement": [{"position": n, "name": "a"} for n in (1, 2)]}),
    ],
)
def test_a_bad_value_is_a_violation(check, rich_results, kind, change):
    assert check(rich_results, kind, LEAST[kind] | change).violations == 1


def test_a_subclass_meets_the_shapes_of_all_its_ancestors(check, rich_results):
    shapes = check(rich_results, "Bakery", {}, "https").shapes
    assert len(shapes) == len(LEAST)
    assert {name.rpartition(":")[2] for name in shapes if shapes[name]} == {
        "LocalBusiness",
        "Organization",
    }


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ({"articleBody": "Text", "wordCount": 1, "datePublished": DAY, "author": "Mia"}, None),
        ({"author": {"@type": "Corporation"}, "image": {"@id": "http://e/a.png"}}, None),
        ({"author": {"@type": "Role", "author": {"@type": "Person"}}}, None),
        ({"headLine": "a"}, ("Info", "Did you mean headline?")),
        ({"author": {"@type": "Persn"}}, ("Info", "Did you mean Person?")),
        ({"recipeYield": "4"}, ("Warning", "not of NewsArticle")),
        ({"author": {"@type": "Place"}}, ("Violation", "Organization or Person")),
        ({"datePublished": "yesterday"}, ("Violation", "takes Date")),
        ({"wordCount": "many"}, ("Violation", "takes Integer")),
    ],
)
def test_schema_org(check, properties, expected, scheme):
    findings = check(validator("schemaorg"), "NewsArticle", properties, scheme).findings
    assert [own["severity"] for own in findings] == ([expected[0]] if expected else [])
    assert all(expected[1] in own["message"] for own in findings)


def test_members_of_enumerations_are_terms(check):
    def offer(state):
        properties = {"availability": {"@id": f"https://schema.org/{state}"}}
        return check(validator("schemaorg"), "Offer", properties)

    assert (offer("InStock").findings, offer("InStok").infos) == ([], 1)


def test_a_named_release_decides_terms_and_subclasses(check, project):
    release = project.write("release.ttl", RELEASE)
    terms = validator("schemaorg", release)
    assert not check(terms, "Webinar", {"seats": 3}).findings
    assert check(terms, "Webinar", {"seats": "few", "sets": 3}).violations == 2
    assert check(validator("Course", release), "Webinar", {}).violations == 2
    with pytest.raises(DocmillError, match="not a release"):
        validator("schemaorg", project.write("empty.ttl", ""))


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(DocmillError, match="Did you mean 'Recipe'"):
        validator("recipes")


def test_an_official_release(check, shared):
    own = validator("schemaorg", shared / "corpus/schemaorg/schemaorg-30.0-https.ttl")
    offer = {"@type": "Offer", "price": 5, "availability": {"@id": "https://schema.org/InStock"}}
    product = {"hasCertification": {"@type": "Certification"}, "offers": offer, "url": "http://e/"}
    assert not check(own, "Product", product).findings
    assert check(own, "Product", {"colour": "red", "releaseDate": "soon"}).violations == 2
    assert check(validator("schemaorg"), "Product", product).infos == 2
