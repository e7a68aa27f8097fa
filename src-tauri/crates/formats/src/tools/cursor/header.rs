//! A header as its author meant it, and as Cursor reads it.

use crate::diagnostic::Diagnostic;
use crate::foreign::markdown::Header;
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{Field, keep_last_of_each_key};
use crate::source;

/// The YAML's fields, or where it does not parse those of its lines. Keys count in any case.
pub(super) fn fields(header: &Header<'_>) -> Result<Vec<Field>, Box<Diagnostic>> {
    let lines = line_fields(header);
    let Ok((root, _)) = header.parse() else {
        return Ok(lines);
    };
    let in_lower_case = |field: Field| {
        Field::new(
            header.tool,
            field.key.to_lowercase(),
            field.value,
            field.span,
        )
    };
    let mut fields: Vec<_> = header
        .fields(&root)?
        .into_iter()
        .map(in_lower_case)
        .collect();

    // To Cursor, a `#` in the description begins no comment.
    let is_description = |field: &Field| field.meaning == Meaning::Description;
    let line = lines.iter().find(|line| is_description(line));
    if let Some((field, line)) = fields.iter_mut().find(|it| is_description(it)).zip(line)
        && field
            .text()
            .zip(line.text())
            .is_some_and(|(yaml, whole)| whole.starts_with(yaml))
    {
        field.value = line.value.clone();
    }

    // `readonly` holds only when the last line with that key says exactly `true`, whatever YAML makes of it.
    let is_readonly = |field: &Field| field.key == "readonly";
    if let Some(line) = lines
        .into_iter()
        .find(|line| is_readonly(line) && line.is_read)
    {
        fields.retain(|field| !is_readonly(field));
        fields.push(line);
    } else {
        for field in fields.iter_mut().filter(|field| is_readonly(field)) {
            field.is_read = false;
        }
    }
    Ok(fields)
}

/// Cursor cuts each line at its first colon, and the last of a key wins.
fn line_fields(header: &Header<'_>) -> Vec<Field> {
    let start = header.span.start;
    let mut fields = Vec::new();
    for line in source::lines(&header.text[header.span.clone()]) {
        let Some((key, value)) = line.text.split_once(':') else {
            continue;
        };
        let (key, value) = (key.trim().to_lowercase(), value.trim());
        let span = start + line.span.start..start + line.span.end;
        let mut field = Field::new(header.tool, key, value.into(), span);
        if field.meaning == Meaning::ReadOnly {
            field.is_read &= value.eq_ignore_ascii_case("true");
        }
        if field.meaning != Meaning::Other {
            fields.push(field);
        }
    }
    keep_last_of_each_key(&mut fields);
    fields
}
