"""The fictional issuers, and what is hard about each one's report."""

from dataclasses import dataclass
from enum import StrEnum


class Trait(StrEnum):
    """A feature of a report. Each is also a tag of its case."""

    ACROSS_PAGES = "statement-spans-pages"
    """Statements follow one another with no page break, and continue with no header."""
    BILINGUAL = "bilingual"
    HOUSE_WORDING = "house-wording"
    """A co-operative's own names for its statements and totals."""
    LANDSCAPE = "landscape"
    LOSS = "negatives"
    MIXED_UNITS = "mixed-units"
    """The balance sheet is in a larger unit than the other statements."""
    NOISE = "header-footer-noise"
    NOTES = "note-column"
    OLDEST_FIRST = "oldest-year-first"
    PARENT_COLUMNS = "multi-level-header"
    """The group's years beside the parent company's, each pair under a heading."""
    RULED = "ruled"
    WATERMARK = "watermark"


@dataclass(frozen=True)
class Issuer:
    id: str
    name: str
    convention: str
    """The name of a file in wording/."""
    year: int
    traits: frozenset[Trait]


def _issuer(slug: str, name: str, convention: str, year: int, *traits: Trait) -> Issuer:
    language = "zh" if convention in {"mainland", "hong-kong"} else "en"
    return Issuer(f"{language}-{slug}-{year}", name, convention, year, frozenset(traits))


_T = Trait
ISSUERS = (
    _issuer("alderwick", "Alderwick Instruments, Inc.", "us", 2024),
    _issuer("brightfen", "Brightfen Robotics Corporation", "us", 2023, _T.LOSS, _T.NOISE),
    _issuer("corvane", "Corvane Medical Systems, Inc.", "us", 2024, _T.ACROSS_PAGES),
    _issuer("dunmarrow", "Dunmarrow Semiconductor Corp.", "us", 2022, _T.MIXED_UNITS),
    _issuer("elmsgate", "Elmsgate Foods Company", "us", 2024, _T.WATERMARK),
    _issuer("farrowby", "Farrowby Aerostructures, Inc.", "us", 2023, _T.LANDSCAPE, _T.NOISE),
    _issuer("glenhollow", "Glenhollow Networks, Inc.", "us", 2024, _T.OLDEST_FIRST),
    _issuer("harrowmere", "Harrowmere Optics, Inc.", "us", 2023, _T.RULED, _T.LOSS),
    _issuer("inchcombe", "Inchcombe Engineering plc", "ifrs", 2024, _T.NOTES),
    _issuer("jesmere", "Jesmere Polymers plc", "ifrs", 2023, _T.NOTES, _T.PARENT_COLUMNS),
    _issuer("kelderby", "Kelderby Diagnostics plc", "ifrs", 2024, _T.LOSS, _T.WATERMARK),
    _issuer("larchmoor", "Larchmoor Marine plc", "ifrs", 2022, _T.LANDSCAPE, _T.PARENT_COLUMNS, _T.NOTES),
    _issuer("marlowick", "Marlowick Controls plc", "ifrs", 2024, _T.ACROSS_PAGES, _T.NOISE),
    _issuer("netherquay", "Netherquay Dairy Co-operative", "ifrs", 2024, _T.HOUSE_WORDING, _T.NOTES),
    _issuer("oxenvale", "Oxenvale Growers Society", "ifrs", 2023, _T.HOUSE_WORDING, _T.NOISE),
    _issuer("pellbrook", "Pellbrook Grain Co-operative", "ifrs", 2024, _T.HOUSE_WORDING, _T.RULED),
    _issuer("quarrendale", "Quarrendale Wool Society", "ifrs", 2022, _T.HOUSE_WORDING, _T.MIXED_UNITS),
    _issuer("rushenby", "Rushenby Seed Co-operative", "ifrs", 2024, _T.HOUSE_WORDING, _T.WATERMARK),
    _issuer("cangwu", "苍梧屿精密仪器股份有限公司", "mainland", 2024, _T.RULED, _T.NOTES),
    _issuer("danxi", "丹溪岚生物科技股份有限公司", "mainland", 2023, _T.RULED, _T.ACROSS_PAGES, _T.NOISE),
    _issuer("hanyu", "寒屿川半导体股份有限公司", "mainland", 2024, _T.RULED, _T.LOSS, _T.WATERMARK),
    _issuer("jimo", "霁墨原新材料股份有限公司", "mainland", 2022, _T.RULED, _T.MIXED_UNITS),
    _issuer("lanting", "岚汀泽重工股份有限公司", "mainland", 2024, _T.RULED, _T.LANDSCAPE, _T.PARENT_COLUMNS),
    _issuer("muyun", "暮云涧软件股份有限公司", "mainland", 2023, _T.NOTES, _T.NOISE),
    _issuer("qinghe", "青禾峪种业合作联社", "mainland", 2024, _T.RULED, _T.HOUSE_WORDING),
    _issuer("songxi", "松溪坞茶业合作联社", "mainland", 2023, _T.HOUSE_WORDING, _T.WATERMARK),
    _issuer("wanping", "晚坪渡渔业合作联社", "mainland", 2024, _T.RULED, _T.HOUSE_WORDING, _T.ACROSS_PAGES),
    _issuer("xiaogu", "晓谷塬果业合作联社", "mainland", 2022, _T.RULED, _T.HOUSE_WORDING, _T.NOTES),
    _issuer("yanlan", "硯瀾灣電子控股有限公司", "hong-kong", 2024, _T.BILINGUAL, _T.NOTES),
    _issuer("yunzhu", "雲渚嶺醫療控股有限公司", "hong-kong", 2023, _T.BILINGUAL, _T.LOSS, _T.NOISE),
    _issuer("zhaoyu", "棹嶼峰能源控股有限公司", "hong-kong", 2024, _T.NOTES),
    _issuer("zhuxi", "竹汐港科技控股有限公司", "hong-kong", 2022, _T.BILINGUAL, _T.LANDSCAPE),
)
