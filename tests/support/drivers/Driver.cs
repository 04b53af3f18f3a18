// Carries out the calls in calls.json, and writes what they return to answers.json.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text.Json;
using Row = System.Collections.Generic.Dictionary<string, object>;

Touchline.Mine.Player player = null;
Touchline.Tables.Recorder recorder = null;
var answers = new List<object>();
foreach (object[] call in (object[])Plain(JsonDocument.Parse(File.ReadAllText("calls.json")).RootElement))
{
    try { answers.Add(Answer((string)call[0], call[1..].Append(null).Append(null).ToArray())); }
    catch (ArgumentException error) { Console.Error.WriteLine(error.Message); answers.Add(null); }
}
File.WriteAllText("answers.json", JsonSerializer.Serialize(answers));

object Answer(string name, object[] given)
{
    switch (name)
    {
        case "new": player = new Touchline.Mine.Player(Convert.ToInt64(given[0])); break;
        case "act": return player.act((Row)given[0], (Row)given[1]);
        case "odds":
            return player.Odds((Row)given[0], (Row)given[1]).ToDictionary(
                choice => choice.Key,
                choice => ((Dictionary<object, double>)choice.Value).ToDictionary(odds => odds.Key.ToString(), odds => odds.Value));
        case "observe": player.observe((Row)given[0], (Row)given[1]); break;
        case "reset": player.reset(); break;
        case "record": recorder = new((string)given[0], ((object[])given[1]).Cast<string>().ToArray()); break;
        case "add": recorder.add(given[0], Convert.ToDouble(given[1]), (Row)given[2], (Row)given[3]); break;
        case "close": recorder.close(); break;
        case "time": return Time(((object[])given[0]).Cast<Row>().ToArray(), Convert.ToInt32(given[1]), (Row)given[2]);
    }
    return null;
}

// Also the bytes that a decision allocates, and those of a copy of its result.
object Time(Row[] states, int rounds, Row allowed)
{
    double least = double.PositiveInfinity;
    for (int round = 0; round < rounds; round++)
    {
        var watch = Stopwatch.StartNew();
        foreach (Row state in states) player.Act(state, allowed);
        least = Math.Min(least, watch.Elapsed.TotalMicroseconds);
    }
    long before = GC.GetAllocatedBytesForCurrentThread();
    Row result = player.Act(states[0], allowed);
    long acted = GC.GetAllocatedBytesForCurrentThread();
    var copy = new Row(result.Count);
    foreach (var pair in result) copy[pair.Key] = pair.Value is double amount ? amount : pair.Value is int whole ? (object)whole : pair.Value;
    long copied = GC.GetAllocatedBytesForCurrentThread();
    return new { microseconds = least / states.Length, bytes = acted - before, result = copied - acted };
}

static object Plain(JsonElement json) => json.ValueKind switch
{
    JsonValueKind.Array => json.EnumerateArray().Select(Plain).ToArray(),
    JsonValueKind.Object => json.EnumerateObject().ToDictionary(pair => pair.Name, pair => Plain(pair.Value)),
    JsonValueKind.Number => json.TryGetInt32(out int whole) ? (object)whole : json.GetDouble(),
    JsonValueKind.String => json.GetString(),
    JsonValueKind.Null => null,
    _ => json.GetBoolean(),
};
