"""Where pages put a property by convention: Open Graph, meta tags and semantic HTML."""

from docmill.draft.target import PropertyPath


def _meta(*names: str) -> list[str]:
    return [f"//meta[(@property | @name | @itemprop) = '{name}']/@content" for name in names]


_TITLES = "(//meta[@property='og:title']/@content, //head/title)"
# An h1 may hold the site's name or a section's, so the title has to bear it out.
_CONFIRMED_HEADING = (
    f"//h1[let $own := lower-case(replace(., '\\W', '')) return {_TITLES} "
    "! lower-case(replace(., '\\W', '')) ! (contains(., $own) "
    "and 2 * string-length($own) > string-length(.)) = true()]"
)
_WITHOUT_SITE = r" ! replace(., '\s+[|–—-]\s+[^|–—-]{1,30}$', '')"
SURE_HEADINGS = [
    _CONFIRMED_HEADING,
    "//h1[@itemprop='headline' or matches(@class, 'headline|(entry|post|article).*title')]",
    "//h1[count(//h1) = 1][count(tokenize(.)) > 4]",
]
_HEADLINE = [
    *SURE_HEADINGS,
    *(own + _WITHOUT_SITE for own in _meta("og:title", "twitter:title")),
    "(//article//h1, //main//h1)",
    "//head/title" + _WITHOUT_SITE,
    "//h1",
]
_NO_LINK = "[not(matches(., '^(https?:|@)'))]"
_IMAGE = [*_meta("og:image", "twitter:image"), "//link[@rel='image_src']/@href"]
_PLACES: dict[PropertyPath, list[str]] = {
    ("headline",): _HEADLINE,
    ("name",): _HEADLINE,
    ("title",): _HEADLINE,
    ("description",): _meta("og:description", "description", "twitter:description"),
    ("image",): [*_IMAGE, "(//article, //main)//img/@src[not(starts-with(., 'data:'))]"],
    ("thumbnailUrl",): _IMAGE,
    ("contentUrl",): [*_meta("og:video"), "//video/(@src, source/@src)"],
    ("keywords",): _meta("keywords", "news_keywords"),
    ("inLanguage",): ["/html/@lang"],
    ("telephone",): ["//a/@href[starts-with(., 'tel:')] ! substring(., 5)"],
    ("address",): ["//address"],
    ("publisher", "name"): _meta("og:site_name"),
    ("author", "name"): [
        *(own + _NO_LINK for own in _meta("author", "article:author", "dc.creator")),
        "//a[tokenize(@rel) = 'author']",
        "//*[tokenize(@class) = ('author', 'author-name', 'byline')][not(*/*)]"
        r"[string-length(normalize-space()) < 60] ! replace(., '^\s*by\s', '', 'i')",
    ],
    ("offers", "price"): _meta("product:price:amount", "og:price:amount"),
    ("offers", "priceCurrency"): _meta("product:price:currency", "og:price:currency"),
}

_WRITTEN_DATE = (
    r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}"
    r"|(?:\d\d?(?:st|nd|rd|th)? [A-Z][A-Za-z]{2,8}\.?|[A-Z][A-Za-z]{2,8}\.? \d\d?(?:st|nd|rd|th)?)"
    r",? \d{4}"
)
_TIMESTAMP = r"^[12]\d{3}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?$"


def _named_date(name: str) -> list[str]:
    """A pattern finds it in JSON-LD that is not quite JSON, too."""
    script = f"""string(//script[contains(., '"{name}"')])"""
    return [
        f"""re:match({script}, '"{name}"\\s*:\\s*"([^"]*)')[2]""",
        f"//*[@itemprop='{name}']/@*[name() = 'content' or name() = 'datetime']",
    ]


def _meta_like(pattern: str) -> str:
    return f"//meta[re:test(concat(@name, @property), '{pattern}', 'i')]/@content"


def _written_in(elements: str) -> str:
    first = f"({elements}[re:test(normalize-space(), '{_WRITTEN_DATE}')])[1]"
    return f"re:match(normalize-space({first}), '{_WRITTEN_DATE}')"


_PUBLISHED = [
    *_meta("article:published_time"),
    *_named_date("datePublished"),
    _meta_like(r"pub\w*.?(date|time)|date.?(pub|issued)|^(\w+\.)?(date|created|issued)$"),
    "//article//time/@datetime",
    "//h1/following::time[1]/@datetime",
    _written_in("//h1/following::*[re:test(@class, 'date|time|publish|posted|byline', 'i')]"),
    _written_in("//h1/following::text()[normalize-space()][position() < 30][not(parent::script)]"),
    _written_in("//*[re:test(@class, 'date|publish|posted|byline', 'i')]"),
]
_DATES = {
    "datePublished": _PUBLISHED,
    "datePosted": [*_named_date("datePosted"), *_PUBLISHED],
    "uploadDate": [*_named_date("uploadDate"), *_PUBLISHED],
    "dateModified": [
        *_meta("article:modified_time"),
        *_named_date("dateModified"),
        _meta_like("modified|updated"),
    ],
    "startDate": [*_meta("event:start_time"), "//h1/following::time[1]/@datetime"],
}


def places(path: PropertyPath) -> list[str]:
    """XPath 3.1, the most telling first."""
    return _PLACES.get(path, [])


def date_places(name: str) -> list[str]:
    """XPath 1.0, which has docmill:date. Each gives one ISO 8601 value or the empty string."""
    return [
        reading
        for place in _DATES.get(name, [])
        for reading in (
            f"string(re:match(string({place}), '{_TIMESTAMP}'))",
            f"docmill:date({place})",
        )
    ]
