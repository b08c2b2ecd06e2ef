#include "dataset/fields.hpp"

#include <cctype>
#include <unordered_map>

namespace relata {
namespace {

// A loose synonym has other meanings too, so it yields to any usual one.
struct Headers {
  const char* name;
  const char* usual = "";
  const char* loose = "";
};

// In the order of Field.
constexpr std::array<Headers, field_count> headers{{
    {"subject",
     "subjectid subj subjid sub subid subjectnr subjectnumber subjectname participant participantid participantnumber "
     "pid ppt vp vpn proband animal animalid monkey rat mouse bird pigeon",
     "id"},
    {"condition", "cond", "group gruppe diagnosis"},
    {"list", "listid listnumber stimulusset"},
    {"session", "sessionid sessionnumber sessionnum sess", "day"},
    {"phase", "phasename", "stage"},
    {"block", "blocknumber blocknum blockno blocknr blockindex"},
    {"trial", "trialnumber trialnum trialno trialnr trialn trialindex", "trialid"},
    {"left", "leftitem itemleft leftrank rankleft leftstim stimleft leftstimulus stimulusleft",
     "leftimage imageleft item1 stim1 stimulus1 option1"},
    {"right", "rightitem itemright rightrank rankright rightstim stimright rightstimulus stimulusright",
     "rightimage imageright item2 stim2 stimulus2 option2"},
    {"better", "betteritem correctitem correctstimulus rightone winner higher", "target"},
    {"worse", "worseitem incorrectitem wrongone loser lower", "distractor distracter foil"},
    {"pair", "itempair stimuluspair stimpair", "choices"},
    {"distance", "symbolicdistance dist rankdistance"},
    {"chosen", "chosenitem choice chosenrank chosenstimulus chosenside selected picked", "response resp answer"},
    {"correct", "iscorrect wascorrect corr responsecorrect respcorr keyrespcorr", "correctresponse result success"},
    {"chose_left", "leftchosen choiceleft chooseleft"},
    {"accuracy", "acc meanaccuracy meanacc proportioncorrect propcorrect pcorrect percentcorrect pctcorrect"},
    {"n_correct", "numcorrect numbercorrect correcttrials correctcount"},
    {"n", "ntrials numtrials trials totaltrials ntotal", "count total"},
    {"missed", "miss timedout noresponse omission", "timeout trialtimeout"},
    {"response_key", "keyrespkeys keypress keypressed respkey"},
    {"correction", "iscorrection correctiontrial"},
    {"feedback", "feedbackgiven hasfeedback fb"},
    {"reward", "rewardreceived rewarded"},
    {"reward_offered", "offeredreward rewardonoffer"},
    {"rt", "reactiontime responsetime rtms rts rtsec latency react keyresprt"},
    {"sides_lost"},
    {"p_left"},
}};

}  // namespace

const Words& field_names() {
  static const Words names = names_of(headers);
  return names;
}

std::string header_key(std::string_view header) {
  std::string key = lowercase(header.substr(0, header.find_first_of("([", 1)));
  std::erase_if(key, [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; });
  return key == "correct" && header.find('%') != std::string_view::npos ? "percentcorrect" : key;
}

std::optional<HeaderMatch> match_header(std::string_view header) {
  static const auto matches = [] {
    std::unordered_map<std::string, HeaderMatch> all;
    for (const Field field : all_fields) {
      const auto& [name, usual, loose] = headers[static_cast<std::size_t>(field)];
      all[header_key(name)] = {field, HeaderMatch::exact};
      for (const auto& word : split(usual, ' ')) all[word] = {field, HeaderMatch::usual};
      for (const auto& word : split(loose, ' ')) all[word] = {field, HeaderMatch::loose};
    }
    all.erase("");
    return all;
  }();
  const auto found = matches.find(header_key(header));
  return found != matches.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace relata
