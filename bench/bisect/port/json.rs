//! As much JSON as the tables, requests and replies need. The only numbers are integers.

use std::{fmt::Write, iter::Peekable, ops::Index, str::Chars};

#[derive(PartialEq)]
pub enum Json {
    Null,
    Bool(bool),
    Int(i64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn get(&self, key: &str) -> Option<&Json> {
        match self {
            Json::Object(members) => members.iter().find(|member| member.0 == key).map(|member| &member.1),
            _ => None,
        }
    }

    /// The low 32 bits, so a seed or a float's bits survive `as u32`.
    pub fn int(&self) -> i32 {
        match self {
            Json::Int(number) => *number as i32,
            _ => panic!("expected an integer"),
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Json::Text(text) => text,
            _ => panic!("expected a text"),
        }
    }

    pub fn list(&self) -> &[Json] {
        match self {
            Json::List(items) => items,
            _ => panic!("expected a list"),
        }
    }

    pub fn at(&self, index: i32) -> &Json {
        &self.list()[index as usize]
    }

    pub fn len(&self) -> i32 {
        self.list().len() as i32
    }
}

impl Index<&str> for Json {
    type Output = Json;
    fn index(&self, key: &str) -> &Json {
        self.get(key).unwrap_or_else(|| panic!("no member is called {}", key))
    }
}

type Input<'a> = Peekable<Chars<'a>>;

/// Skips white space and separators, and shows the character after them.
fn peek(input: &mut Input) -> Option<char> {
    while input.next_if(|c| c.is_whitespace() || matches!(c, ',' | ':')).is_some() {}
    input.peek().copied()
}

fn text(input: &mut Input) -> Option<String> {
    let mut text = String::new();
    input.next_if_eq(&'"')?;
    loop {
        text.push(match input.next()? {
            '"' => return Some(text),
            '\\' => match input.next()? {
                'u' => char::from_u32(u32::from_str_radix(&input.take(4).collect::<String>(), 16).ok()?)?,
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            },
            other => other,
        });
    }
}

fn items<T>(input: &mut Input, end: char, item: fn(&mut Input) -> Option<T>) -> Option<Vec<T>> {
    let mut items = Vec::new();
    input.next();
    while peek(input)? != end {
        items.push(item(input)?);
    }
    input.next();
    Some(items)
}

fn value(input: &mut Input) -> Option<Json> {
    Some(match peek(input)? {
        '"' => Json::Text(text(input)?),
        '[' => Json::List(items(input, ']', value)?),
        '{' => Json::Object(items(input, '}', |input| Some((text(input)?, value(input)?)))?),
        _ => {
            let word: String =
                std::iter::from_fn(|| input.next_if(|c| c.is_alphanumeric() || *c == '-')).collect();
            match word.as_str() {
                "null" => Json::Null,
                "true" | "false" => Json::Bool(word == "true"),
                _ => Json::Int(word.parse().ok()?),
            }
        }
    })
}

pub fn parse(text: &str) -> Option<Json> {
    value(&mut text.chars().peekable())
}

/// The fields of a reply, as text.
#[derive(Default)]
pub struct Fields(String);

impl Fields {
    pub fn int(&mut self, name: &str, value: impl Into<i64>) {
        write!(self.0, "\"{}\":{},", name, value.into()).unwrap();
    }

    /// Takes integers, or names that need no escapes.
    pub fn list<T: std::fmt::Debug>(&mut self, name: &str, values: impl IntoIterator<Item = T>) {
        write!(self.0, "\"{}\":{:?},", name, values.into_iter().collect::<Vec<T>>()).unwrap();
    }

    /// Writes each column of `rows` as the field `table.column`.
    pub fn table<const N: usize>(&mut self, table: &str, columns: [&str; N], rows: &[[i64; N]]) {
        for (i, column) in columns.iter().enumerate() {
            self.list(&format!("{}.{}", table, column), rows.iter().map(|row| row[i]));
        }
    }

    pub fn finish(self) -> String {
        format!("{{{}}}", self.0.trim_end_matches(','))
    }
}
