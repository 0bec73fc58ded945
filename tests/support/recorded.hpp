#ifndef MOTES_TESTS_SUPPORT_RECORDED_HPP
#define MOTES_TESTS_SUPPORT_RECORDED_HPP

#include "support/catch.hpp"

#include <fstream>
#include <map>
#include <sstream>
#include <vector>

using Row = std::map<std::string, double>;

// The rows of a table in tests/data/recorded, by column name.
inline std::vector<Row> recorded(const std::string &name) {
    std::ifstream file(MOTES_SOURCE_DIR "/tests/data/recorded/" + name);
    std::string header;
    std::getline(file, header);
    std::vector<Row> rows;
    for (std::string line; std::getline(file, line);) {
        std::istringstream names(header);
        std::istringstream cells(line);
        Row &row = rows.emplace_back();
        for (std::string key, cell;
             std::getline(names, key, ',') && std::getline(cells, cell, ',');) {
            row[key] = std::stod(cell);
        }
    }
    REQUIRE(rows.size() > 20);
    return rows;
}

#endif
