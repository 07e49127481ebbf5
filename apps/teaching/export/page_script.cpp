#include "bayesat/teaching/export/page_script.hpp"

#include <fmt/core.h>

#include "bayesat/teaching/export/sheet_json.hpp"
#include "bayesat/teaching/grade/mark.hpp"
#include "bayesat/teaching/grade/spelling.hpp"

namespace bayesat::teaching {
namespace {

/// The twin of grade/, function by function. An unreadable answer throws its message.
constexpr std::string_view marking_script = R"js(
const fail = message => { throw message; };
const wordsOf = text => text.match(/[a-z0-9]+/g) || [];
const tokensOf = text => text.match(/[a-z0-9]+|[^ ]/g) || [];
const isWord = token => /^[a-z0-9]/.test(token);
const trimmed = text => text.replace(/^[ \t-\r]+|[ \t-\r]+$/g, '');
const respelt = text => [...signs]
  .reduce((text, [from, to]) => text.split(from).join(to), text.replace(/[A-Z]/g, c => c.toLowerCase()))
  .replace(/[a-z0-9]+/g, word => spellings.get(word) ?? word);
const namesIn = (word, key) => (key.names.includes(word) ? [word] : [...word])
  .map(name => key.names.includes(name) ? key.names.indexOf(name) : fail(`'${word}' is no name that can stand here.`));

function decimalIn(text) {
  const [, sign, whole, part = '', power = 0] =
    trimmed(text).match(/^([+-]?)(?=[.,]?\d)(\d*)(?:[.,](\d*))?(?:e([+-]?\d\d?))?$/) || [];
  const shift = BigInt(power - part.length);
  return whole === undefined ? null
    : [BigInt(sign + whole + part) * 10n ** (shift > 0 ? shift : 0n), 10n ** (shift < 0 ? -shift : 0n)];
}
function numberMeaning(text) {
  for (const side of text.split('=')) {
    const [, body, percent] = trimmed(side).match(/^([^]*?)(%?)\.?$/);
    const [top, bottom = [1n, 1n], more] = body.split('/').map(decimalIn);
    if (!top || !bottom || !bottom[0] || more !== undefined) continue;
    let n = top[0] * bottom[1], d = top[1] * bottom[0] * (percent ? 100n : 1n), [a, b] = [n, d];
    while (b) [a, b] = [b, a % b];
    if (d / a < 0) a = -a;
    return d === a ? `${n / a}` : `${n / a}/${d / a}`;
  }
  fail('This is no number. Write one like 0.27, 27/100 or 27%.');
}
function listMeaning(text, key) {
  text = text.split('=').pop();
  let names = wordsOf(text).filter(word => !fillers.includes(word)).flatMap(word => namesIn(word, key));
  if (!names.length && !text.includes('{')) fail('This names no vertex.');
  if (key.form === 'set') names = [...new Set(names)].sort((a, b) => a - b);
  if (key.form === 'path' && names[0] > names[names.length - 1]) names.reverse();
  return names.join();
}
function valvesMeaning(text, key) {
  const label = word => ['sequential', 'divergent', 'convergent', 'open', 'closed'].indexOf(word);
  const words = wordsOf(text).filter(word => label(word) >= 0 || !fillers.includes(word)), placed = [];
  if (label(words[words.length - 1]) < 0) words.reverse();
  let owner = 0;
  for (const word of words) {
    if (label(word) < 0) owner = namesIn(word, key).pop();
    else placed.push([owner + (label(word) < 3 ? 0 : key.names.length), label(word)]);
  }
  if (!placed.length) fail('Call each valve sequential, divergent or convergent.');
  return placed.sort((a, b) => a[0] - b[0]).map(pair => pair[1]).join();
}
function readDefinitions(text) {
  const [before, ...parts] = text.split(/([a-z0-9]+) *=/), gates = new Map();
  if (tokensOf(before).length) fail('Write each vertex as NAME = PARENT | PARENT, or with & for AND.');
  while (parts.length) {
    const [name, typed] = parts.splice(0, 2);
    let afterParent = false;
    const body = tokensOf(typed).map(token => {
      if (token === 'v' && afterParent) token = '|';
      afterParent = isWord(token) || afterParent && !'|+&*^,;'.includes(token);
      return token;
    }).join(' ');
    const or = /[|+]/.test(body), and = /[&*^]/.test(body);
    const inputs = [...body.matchAll(/([!~ -]*)([a-z0-9]+)/g)]
      .map(([, nots, parent]) => [parent, tokensOf(nots).length % 2]);
    const rest = body.replace(/[!~ -]*[a-z0-9]+/g, ',').replace(/[!~-] *[!~-]/g, '');
    if (/[a-z0-9][^a-z0-9|+&*^,;]+[a-z0-9]/.test(body)) fail(`The definition of '${name}' has no sign between two parents.`);
    if (gates.has(name)) fail(`'${name}' is defined twice.`);
    if (/[^ |+&*^(),;.]/.test(rest) || !inputs.length || (or ? and : !and && inputs.length > 1))
      fail(`The definition of '${name}' must be one OR or one AND, of parents that may be negated.`);
    gates.set(name, {or, inputs});
  }
  return gates;
}
function truthTable(text, key) {
  const own = readDefinitions(text), gates = new Map([...readDefinitions(key.given), ...own]);
  if (!own.size) fail('This defines no vertex.');
  for (const [name, gate] of own)
    if (key.most_parents && gate.inputs.length > key.most_parents) fail(`'${name}' has more than ${key.most_parents} parents.`);
  const rows = [...Array(1 << key.names.length).keys()];
  const columns = new Map(key.names.map((name, i) => [name, rows.map(row => row >> i & 1)]));
  while (gates.size) {
    const [name, {or, inputs}] = [...gates].find(([, gate]) => gate.inputs.every(([parent]) => columns.has(parent)))
      ?? fail('A parent is not defined, or the definitions go round in a circle.');
    if (columns.has(name)) fail(`'${name}' is a root, and stays a fair coin.`);
    columns.set(name, rows.map(row => +inputs[or ? 'some' : 'every'](([parent, not]) => columns.get(parent)[row] ^ not)));
    gates.delete(name);
  }
  return (columns.get('formula') ?? columns.get([...own.keys()].pop())).join('');
}
function meaning(text, key) {
  if (key.form === 'reduction') return truthTable(text, key);
  text = text.replace(/(?<=[a-z0-9])!/g, ' ').replace(/! *(yes|no|open|closed)(?![a-z0-9])/g,
    (_, word) => ({yes: 'no', no: 'yes', open: 'closed', closed: 'open'})[word]);
  const body = text => key.form === 'number' ? numberMeaning(text)
    : text.includes('!') ? fail("Say what holds, without 'not'.")
    : (key.form === 'valves' ? valvesMeaning : listMeaning)(text, key);
  if (key.form !== 'verdict' && key.form !== 'path' && !key.verdict_first) return body(text);
  const words = wordsOf(text), [verdict] = words, isVerdict = word => word === 'yes' || word === 'no';
  if (!isVerdict(verdict)) return key.form === 'path' ? 'no ' + body(text) : fail('Begin with yes or no.');
  if (words.length > 1 && words.every(isVerdict)) fail('Choose one of yes and no.');
  if (words.length === 1 || key.form === 'verdict' || (key.form === 'path' && verdict === 'yes')) return verdict;
  return verdict + ' ' + body(text.replace(/^[^]*?(yes|no)[ ,;:.]*/, ''));
}
function readStatements(text, key) {
  const found = [...text.matchAll(/(?<![a-z0-9])i *\(([^)]*)(\)?)/g)];
  if (!found.length) fail('Write each step as I(X, Z, Y).');
  return found.map(([, inside, closed]) => {
    const sets = [0];
    let inBraces = false;
    for (const token of tokensOf(inside)) {
      if (token === '{' || token === '}') inBraces = token === '{';
      if (token === (inside.includes(';') ? ';' : ',') && !inBraces) sets.push(0);
      if (isWord(token)) for (const name of namesIn(token, key)) sets[sets.length - 1] |= 1 << name;
    }
    const [x, z, y] = sets;
    if (!closed || sets.length !== 3 || x & z || (x | z) & y)
      fail('I(X, Z, Y) takes three sets that share no variable. Write {A, B} for several, and {} for none.');
    return sets;
  });
}
function markDerivation(text, key) {
  const known = readStatements(key.given, key), has = (...sets) => known.some(each => `${each}` === `${sets}`);
  for (const [i, [x, z, y]] of readStatements(text, key).entries()) {
    const follows = !y || has(y, z, x) || known.some(([a, c, b]) => a === x &&
      (!(y & ~b) && (z === c || z === (c | b & ~y)) || z === c && !(b & ~y) && has(x, z | b, y & ~b)));
    if (!follows) return ['wrong', `No one axiom gives your statement ${i + 1} from what stands before it.`];
    known.push([x, z, y]);
  }
  return has(...readStatements(key.answer, key).pop()) ? ['right', 'Right.'] : ['wrong', 'Each step holds, but none is the goal.'];
}
function mark(answer, key) {
  if (new TextEncoder().encode(answer).length > longestAnswer) return ['unreadable', 'This answer is too long.'];
  const text = respelt(answer);
  if (!trimmed(text)) return ['blank', 'No answer.'];
  try {
    if (key.form === 'derivation') return markDerivation(text, key);
    const meant = meaning(text, key);
    return key.marks.find(([, , meanings]) => meanings.includes(meant)) ?? ['wrong', key.otherwise];
  } catch (message) {
    return ['unreadable', message];
  }
}
document.addEventListener('submit', event => {
  event.preventDefault();
  const form = event.target, output = form.querySelector('output'), sheet = form.closest('article');
  [output.className, output.textContent] = mark(form.answer.value, JSON.parse(form.dataset.key));
  sheet.querySelector('.score span').textContent = sheet.querySelectorAll('output.right').length;
});
)js";

std::string pairs_text(const Replacements& table) {
  Json::Array pairs;
  for (const auto& [from, to] : table) pairs.emplace_back(Json::Array{from, to});
  return Json(std::move(pairs)).dump();
}

/// Each is an outcome, its feedback, and the meanings that get it.
Json marks_json(const Key& key) {
  std::map<std::pair<Outcome, std::string>, Json::Array> meanings;
  for (const auto& [meant, mark] : known_answers(key))
    meanings[{mark.outcome, mark.feedback}].emplace_back(meant);
  Json::Array marks;
  for (auto& [mark, list] : meanings)
    marks.emplace_back(Json::Array{name(mark.first), mark.second, std::move(list)});
  return marks;
}

}  // namespace

Json page_key(const Key& key) {
  Json::Array names;
  for (const std::string& name : key.names) names.emplace_back(respelt(name));
  return Json::Object{{"form", name(key.form)},           {"verdict_first", key.verdict_first},
                      {"most_parents", key.most_parents}, {"names", std::move(names)},
                      {"given", respelt(key.given)},      {"answer", respelt(key.right[0])},
                      {"marks", marks_json(key)},         {"otherwise", key.otherwise}};
}

std::string page_script() {
  return fmt::format(
      "'use strict';\nconst signs = {};\nconst spellings = new Map({});\nconst fillers = {};\n"
      "const longestAnswer = {};{}",
      pairs_text(sign_spellings()), pairs_text(word_spellings()),
      Json(Json::Array(filler_words().begin(), filler_words().end())).dump(), longest_answer, marking_script);
}

}  // namespace bayesat::teaching
