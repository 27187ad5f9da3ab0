"""Reading a lobby's website as a visitor would."""

import html
import re
from urllib.parse import urldefrag, urljoin

BROWSER = {"accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def rows(reply):
    found = re.findall(r'<tr(?: class="rank-\d+")?>\s*<td.*?</tr>', reply.text, re.S)
    return [words(row) for row in found]


def blocks(reply):
    """What a visitor would copy from each box of commands."""
    found = re.findall(r"<pre>(.*?)</pre>", reply.text, re.S)
    return [html.unescape(re.sub(r"<[^>]*>", "", each)) for each in found]


def crawl(http, root, *other_starts):
    """Every address that can be reached by links, with its reply. No link may be dead."""
    replies, anchors = {}, set()
    unread = dict.fromkeys((root, *(root + each for each in other_starts)), "the start")
    while unread:
        address, source = unread.popitem()
        reply = replies[address] = http.get(address, headers=BROWSER)
        assert reply.status_code == 200, f"{address}, linked from {source}"
        if reply.headers["content-type"].startswith("text/html"):
            for link in re.findall(r'(?:href|action|src)="([^"]*)"', reply.text):
                target, anchor = urldefrag(urljoin(address, html.unescape(link)))
                assert target.startswith(root), f"{link} leads out of {root}, from {address}"
                anchors |= {(target, anchor)} if anchor else set()
                if target not in replies:
                    unread[target] = address
    assert [each for each in anchors if f'id="{each[1]}"' not in replies[each[0]].text] == []
    return replies
