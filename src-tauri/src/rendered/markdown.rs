//! Untrusted Markdown as a tree that a page can draw: HTML stays text, and no element can load anything.

use std::ops::Range;

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{
    Alignment, CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd,
    TextMergeWithOffset,
};
use serde::Serialize;
use ts_rs::TS;

/// What is nested deeper keeps its text and loses its form, so that nothing recurses without bound.
const MAX_DEPTH: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(untagged)]
#[ts(rename = "MarkdownNode")]
pub enum Node {
    Text(String),
    Element(Element, Vec<Node>),
}

/// Tagged as in HTML.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "tag", rename_all = "lowercase")]
#[ts(rename = "MarkdownElement")]
pub enum Element {
    A { url: String },
    Blockquote,
    Br,
    Code,
    Del,
    Em,
    H3,
    H4,
    H5,
    H6,
    Hr,
    Img { url: String },
    Li,
    Ol { start: u64 },
    P,
    Pre,
    Span,
    Strong,
    Table,
    Td { align: Align },
    Th { align: Align },
    Tr,
    Ul,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Align {
    Start,
    Center,
    End,
}

/// Reads CommonMark with GitHub's tables, task lists, strikethrough, footnotes and bare links. A model reads
/// the source, so what Markdown would leave out is kept: link definitions, titles and surplus table cells.
pub fn parse(text: &str) -> Vec<Node> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_FOOTNOTES;
    let mut tree = Tree::default();
    let events = Parser::new_ext(text, options).into_offset_iter();
    for (event, span) in TextMergeWithOffset::new(events) {
        tree.add_skipped(text, &event, span);
        tree.add(event);
    }
    tree.add_link_definitions(&text[tree.read_to..]);
    tree.nodes
}

#[derive(Default)]
struct Tree {
    /// The children, so far, of the innermost open element.
    nodes: Vec<Node>,
    /// Each open element, with what came before it in its parent.
    open: Vec<(Element, Vec<Node>)>,
    /// How many more are open, beyond [`MAX_DEPTH`].
    flattened: usize,
    /// Those of the latest table.
    columns: Vec<Alignment>,
    is_in_head: bool,
    /// How much of the source the events so far account for.
    read_to: usize,
}

impl Tree {
    /// Adds the source between the last event and this one, where that is more than markup.
    fn add_skipped(&mut self, text: &str, event: &Event, span: Range<usize>) {
        let is_end = matches!(event, Event::End(_));
        let reached = if is_end { span.end } else { span.start };
        let skipped = text.get(self.read_to..reached).unwrap_or_default();
        match event {
            Event::End(TagEnd::TableRow) => self.add_surplus_cells(skipped),
            Event::End(TagEnd::Link | TagEnd::Image) => {}
            _ => self.add_link_definitions(skipped),
        }
        let read_to = match event {
            // Its label looks like a link definition's.
            Event::Start(Tag::FootnoteDefinition(_)) => {
                span.start + text[span].find("]:").map_or(0, |at| at + "]:".len())
            }
            Event::Start(_) => span.start,
            _ => span.end,
        };
        self.read_to = self.read_to.max(read_to);
    }

    fn add_link_definitions(&mut self, skipped: &str) {
        if let Some(start) = skipped.find('[').filter(|_| skipped.contains("]:")) {
            self.leaf(Element::Pre, skipped[start..].trim_end());
        }
    }

    fn add_surplus_cells(&mut self, skipped: &str) {
        let cells = skipped.split('|').map(str::trim);
        for cell in cells.filter(|cell| !cell.is_empty()) {
            self.leaf(self.cell(), cell);
        }
    }

    fn add(&mut self, event: Event) {
        match event {
            Event::Start(_) if self.open.len() == MAX_DEPTH => self.flattened += 1,
            Event::End(_) if self.flattened > 0 => self.flattened -= 1,
            Event::Start(tag) => self.start(tag),
            Event::End(_) => {
                if let Some((element, siblings)) = self.open.pop() {
                    let children = std::mem::replace(&mut self.nodes, siblings);
                    self.nodes.push(Node::Element(element, children));
                }
            }
            Event::Text(text) if self.is_in_prose() => self.nodes.extend(with_links(&text)),
            Event::Text(text)
            | Event::Html(text)
            | Event::InlineHtml(text)
            | Event::InlineMath(text)
            | Event::DisplayMath(text) => self.text(text),
            Event::Code(text) => self.leaf(Element::Code, &text),
            Event::FootnoteReference(label) => self.text(format!("[{label}]")),
            Event::TaskListMarker(is_done) => self.text(if is_done { "☑ " } else { "☐ " }),
            Event::SoftBreak => self.text("\n"),
            Event::HardBreak => self.nodes.push(Node::Element(Element::Br, Vec::new())),
            Event::Rule => self.nodes.push(Node::Element(Element::Hr, Vec::new())),
        }
    }

    fn start(&mut self, tag: Tag) {
        match &tag {
            Tag::Link { title, .. } | Tag::Image { title, .. } if !title.is_empty() => {
                self.text(format!("“{title}” "));
            }
            // One word names the language.
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) if info.contains(' ') => {
                self.leaf(Element::P, info)
            }
            _ => {}
        }
        let element = match tag {
            Tag::Paragraph | Tag::HtmlBlock => Element::P,
            // The page's own headings take the first two levels.
            Tag::Heading {
                level: HeadingLevel::H1,
                ..
            } => Element::H3,
            Tag::Heading {
                level: HeadingLevel::H2,
                ..
            } => Element::H4,
            Tag::Heading {
                level: HeadingLevel::H3,
                ..
            } => Element::H5,
            Tag::Heading { .. } => Element::H6,
            Tag::BlockQuote(_) => Element::Blockquote,
            Tag::FootnoteDefinition(label) => {
                self.leaf(Element::P, &format!("[{label}]"));
                Element::Blockquote
            }
            Tag::CodeBlock(_) => Element::Pre,
            Tag::List(Some(start)) => Element::Ol { start },
            Tag::List(None) => Element::Ul,
            Tag::Item => Element::Li,
            Tag::Table(columns) => {
                self.columns = columns;
                Element::Table
            }
            Tag::TableHead | Tag::TableRow => {
                self.is_in_head = tag == Tag::TableHead;
                Element::Tr
            }
            Tag::TableCell => self.cell(),
            Tag::Emphasis => Element::Em,
            Tag::Strong => Element::Strong,
            Tag::Strikethrough => Element::Del,
            Tag::Link {
                link_type: LinkType::Email,
                dest_url,
                ..
            } => Element::A {
                url: format!("mailto:{dest_url}"),
            },
            Tag::Link { dest_url, .. } => Element::A {
                url: dest_url.into_string(),
            },
            Tag::Image { dest_url, .. } => Element::Img {
                url: dest_url.into_string(),
            },
            _ => Element::Span,
        };
        self.open.push((element, std::mem::take(&mut self.nodes)));
    }

    fn cell(&self) -> Element {
        let align = match self.columns.get(self.nodes.len()) {
            Some(Alignment::Center) => Align::Center,
            Some(Alignment::Right) => Align::End,
            _ => Align::Start,
        };
        if self.is_in_head {
            Element::Th { align }
        } else {
            Element::Td { align }
        }
    }

    fn leaf(&mut self, element: Element, text: &str) {
        self.nodes
            .push(Node::Element(element, vec![Node::Text(text.to_owned())]));
    }

    fn text(&mut self, text: impl ToString) {
        self.nodes.push(Node::Text(text.to_string()));
    }

    fn is_in_prose(&self) -> bool {
        !self
            .open
            .iter()
            .any(|(open, _)| matches!(open, Element::A { .. } | Element::Img { .. } | Element::Pre))
    }
}

fn with_links(text: &str) -> impl Iterator<Item = Node> {
    LinkFinder::new()
        .url_must_have_scheme(false)
        .spans(text)
        .map(|span| {
            let shown = Node::Text(span.as_str().to_owned());
            let scheme = match span.kind() {
                Some(LinkKind::Email) => "mailto:",
                Some(_) if span.as_str().starts_with("www.") => "https://",
                Some(_) if span.as_str().contains("://") => "",
                // Prose, or a name such as `README.md`.
                _ => return shown,
            };
            Node::Element(
                Element::A {
                    url: format!("{scheme}{}", span.as_str()),
                },
                vec![shown],
            )
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each element as `Tag(children)`.
    fn outline(nodes: &[Node]) -> String {
        let describe = |node: &Node| match node {
            Node::Text(text) => text.clone(),
            Node::Element(element, children) => format!("{element:?}({})", outline(children)),
        };
        nodes.iter().map(describe).collect()
    }

    #[test]
    fn reads_what_github_does() {
        for (text, expected) in [
            (
                "# One\n\n*a* **b** ~~c~~ `d`\r\ne",
                "H3(One)P(Em(a) Strong(b) Del(c) Code(d)\ne)",
            ),
            (
                "3. a\n   - [x] b\n   - [ ] c",
                "Ol { start: 3 }(Li(aUl(Li(☑ b)Li(☐ c))))",
            ),
            (
                "|a|b|\n|-|-:|\n|c|d|",
                "Table(Tr(Th { align: Start }(a)Th { align: End }(b))Tr(Td { align: Start }(c)Td { align: End }(d)))",
            ),
            ("a[^1]\n\n[^1]: b", "P(a[1])P([1])Blockquote(P(b))"),
            (
                "See https://a.example/x_y.",
                r#"P(See A { url: "https://a.example/x_y" }(https://a.example/x_y).)"#,
            ),
            (
                "www.a.example, README.md",
                r#"P(A { url: "https://www.a.example" }(www.a.example), README.md)"#,
            ),
            (
                "<me@a.example>",
                r#"P(A { url: "mailto:me@a.example" }(me@a.example))"#,
            ),
            (
                "[https://a.example](b)",
                r#"P(A { url: "b" }(https://a.example))"#,
            ),
            ("```\nhttps://a.example\n```", "Pre(https://a.example\n)"),
        ] {
            assert_eq!(outline(&parse(text)), expected);
        }
    }

    #[test]
    fn keeps_what_a_model_reads_and_markdown_would_hide() {
        for (text, expected) in [
            (
                "a\n\n[//]: # (b)\n[//]: # (c)\n\nd",
                "P(a)Pre([//]: # (b)\n[//]: # (c))P(d)",
            ),
            ("> [a]: b\n\n[c]: d", "Blockquote(Pre([a]: b))Pre([c]: d)"),
            (
                "|a|\n|-|\n|b|c|",
                "Table(Tr(Th { align: Start }(a))Tr(Td { align: Start }(b)Td { align: Start }(c)))",
            ),
            ("[a](b 'c')", r#"P(“c” A { url: "b" }(a))"#),
            ("```a b\nc\n```", "P(a b)Pre(c\n)"),
        ] {
            assert_eq!(outline(&parse(text)), expected);
        }
    }

    #[test]
    fn html_stays_text() {
        assert_eq!(
            outline(&parse("<!-- a -->\n\nb <i onclick=c>d</i>")),
            "P(<!-- a -->\n)P(b <i onclick=c>d</i>)"
        );
    }

    #[test]
    fn endless_nesting_keeps_its_text_and_what_follows() {
        let read = outline(&parse(&format!("{} deep\n\nafter", ">".repeat(100_000))));
        assert_eq!(
            read,
            format!(
                "{}deep{}P(after)",
                "Blockquote(".repeat(MAX_DEPTH),
                ")".repeat(MAX_DEPTH)
            )
        );
    }
}
